package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/hookqueue/hookqueue/test/rig"
)

const (
	mariaDB  = "mariadb"
	mySQL    = "mysql"
	embedded = "embedded"
	noBroker = "no-broker"
)

func startStack(name string) (stack rig.Stack, err error) {
	switch name {
	case mariaDB, noBroker:
		stack.MySQL, err = rig.StartMariaDB()
	case mySQL:
		stack.MySQL, err = rig.StartMySQL()
	}
	if err == nil && (name == mariaDB || name == mySQL) {
		stack.Rabbit, err = rig.StartRabbit(rig.Rabbit4)
	}
	if err != nil {
		stopStack(stack)
	}
	return stack, err
}

func stopStack(stack rig.Stack) {
	if stack.Rabbit != nil {
		stack.Rabbit.Close()
	}
	if stack.MySQL != nil {
		stack.MySQL.Close()
	}
}

func describeStack(stack rig.Stack) (string, error) {
	if stack.MySQL == nil {
		return "one `serve` process on SQLite", nil
	}
	db, err := stack.MySQL.Open("")
	if err != nil {
		return "", err
	}
	defer db.Close()
	var database string
	if err := db.QueryRow("SELECT VERSION()").Scan(&database); err != nil {
		return "", err
	}
	if stack.Rabbit == nil {
		return "one `serve` process on server " + database, nil
	}
	var broker struct {
		Version string `json:"rabbitmq_version"`
	}
	err = call(stack.Rabbit.Management(), "GET /api/overview", nil, &broker)
	return fmt.Sprintf("a producer and a consumer on server %s and RabbitMQ %s", database, broker.Version), err
}

// clearStack leaves the next trial no table to flush and no queue to keep alive.
func clearStack(stack rig.Stack, database string) (err error) {
	if stack.MySQL != nil {
		err = stack.MySQL.Exec("DROP DATABASE " + database)
	}
	if stack.Rabbit == nil {
		return err
	}
	var queues []struct{ Name string }
	err = errors.Join(err, call(stack.Rabbit.Management(), "GET /api/queues", nil, &queues))
	for _, queue := range queues {
		err = errors.Join(err, call(stack.Rabbit.Management(), "DELETE /api/queues/%2F/"+queue.Name, nil, nil))
	}
	return err
}

// call insists on success, and decodes the answer unless into is nil.
func call(api rig.Client, route string, body, into any) error {
	answer, err := api.Do(route, body)
	switch {
	case err != nil:
		return err
	case answer.Status >= http.StatusMultipleChoices:
		return fmt.Errorf("%s: %d %.500s", route, answer.Status, answer.Body)
	case into == nil:
		return nil
	}
	return json.Unmarshal(answer.Body, into)
}
