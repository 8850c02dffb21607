// Package wire is the JSON of the API, written once for the server and the command line.
//
// The OpenAPI document is made from these types: a type's name is its schema's name, and its tags describe the fields.
package wire

import "time"

// Page is a part of a list.
type Page[T any] struct {
	Items        []T       `json:"items" nullable:"false"`
	NextCursor   *string   `json:"next_cursor" doc:"Null on the last page."`
	StoppedEarly bool      `json:"stopped_early,omitempty" doc:"The search ran out of time before the page was full. Continue with next_cursor."`
	SearchedTo   time.Time `json:"searched_to,omitzero" doc:"With stopped_early: everything newer than this time was searched."`
}

// Problem is an RFC 9457 document: why a request, or one item of a batch, was refused.
type Problem struct {
	Title  string         `json:"title"`
	Status int            `json:"status"`
	Detail string         `json:"detail"`
	Errors []FieldProblem `json:"errors,omitempty"`
}

// FieldProblem names the field at fault. Its message reads on from that name.
type FieldProblem struct {
	Message  string `json:"message"`
	Location string `json:"location"`
}
