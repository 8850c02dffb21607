package manage

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hookqueue/hookqueue/shared/store"
)

// Objection is the kind of a refusal.
type Objection int

// The objections.
const (
	Invalid Objection = iota
	TooLarge
	Conflict
	Forbidden
	NotNow // the same request may succeed later
)

// Refusal is a request that will not succeed as it stands. It reads as a sentence that starts with the field.
type Refusal struct { //nolint:errname // It is an answer to a person, which pages show as such.
	Objection Objection
	Field     string
	Problem   string
}

func (r *Refusal) Error() string { return r.Field + " " + r.Problem }

func refuse(objection Objection, field, format string, args ...any) error {
	return &Refusal{objection, field, fmt.Sprintf(format, args...)}
}

// invalid turns a check's error, if there is one, into a refusal of the field.
func invalid(field string, err error) error {
	if err == nil {
		return nil
	}
	return refuse(Invalid, field, "%v", err)
}

func atMost(field, value string, limit int) error {
	if len(value) > limit {
		return refuse(Invalid, field, "is %d bytes long; shorten it to %d", len(value), limit)
	}
	return nil
}

// refusedBy turns the database's objection to a value into ours. Its own words may quote the value.
func refusedBy(field string, err error) error {
	if errors.Is(err, store.ErrRefused) {
		return refuse(Invalid, field, "holds something that the database cannot store; `hookqueue doctor` checks its character set and packet size")
	}
	return err
}

// invalidPart is invalid for a check whose errors start with the field's name.
func invalidPart(err error) error {
	if err == nil {
		return nil
	}
	field, problem, _ := strings.Cut(err.Error(), " ")
	return refuse(Invalid, field, "%s", problem)
}
