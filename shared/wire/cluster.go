package wire

import (
	"time"
)

// Destination is the health of one receiver.
type Destination struct {
	Name         string     `json:"name" doc:"The scheme, host and port."`
	Tenant       string     `json:"tenant,omitempty"`
	EndpointID   *int64     `json:"endpoint_id"`
	State        string     `json:"state" enum:"untried,up,failing,down,paused,disabled"`
	DownSince    *time.Time `json:"down_since"`
	FailingSince *time.Time `json:"failing_since"`
	LastError    *string    `json:"last_error"`
}

// Overview is the state of the whole cluster. For one tenant it has that tenant's counts, and its lists are empty.
type Overview struct {
	Pending          int        `json:"pending" doc:"This count stops at 100,000. So do processing and failed."`
	Processing       int        `json:"processing"`
	Failed           int        `json:"failed"`
	OldestDueSeconds int64      `json:"oldest_due_seconds"`
	DestinationsDown int        `json:"destinations_down"`
	Consumers        []Consumer `json:"consumers" nullable:"false"`
	SetAside         []SetAside `json:"set_aside" nullable:"false" doc:"Rows that are locked, or that a trigger or constraint refuses."`
	Queues           []Queue    `json:"queues" nullable:"false" doc:"RabbitMQ's queues. Empty without RabbitMQ."`
	BrokerError      string     `json:"broker_error,omitempty"`
	History          []Tally    `json:"history" nullable:"false" doc:"The last hour, by minute. Minutes with no attempt are absent."`
}

// Consumer is a live process that delivers.
type Consumer struct {
	Host        string    `json:"host"`
	Version     string    `json:"version"`
	Concurrency int       `json:"concurrency"`
	InFlight    int       `json:"in_flight"`
	StartedAt   time.Time `json:"started_at"`
}

// SetAside is a row that is locked or refused. The engine goes on without it, and tries it again.
type SetAside struct {
	Table string `json:"table" enum:"queue,events,endpoints,destinations"`
	ID    int64  `json:"id"`
	Step  string `json:"step" doc:"What the engine was doing with it."`
	Cause string `json:"cause"`
}

// Queue is one of RabbitMQ's queues.
type Queue struct {
	Name      string `json:"name"`
	Messages  int    `json:"messages"`
	Consumers int    `json:"consumers"`
}

// Tally is the attempts of one minute.
type Tally struct {
	Minute    time.Time `json:"time"`
	Delivered int64     `json:"delivered"`
	Failed    int64     `json:"failed" doc:"Attempts that failed."`
}
