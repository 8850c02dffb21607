package store

import (
	"context"
	"errors"
	"fmt"
	"strings"

	sqlitecode "modernc.org/sqlite/lib"
)

// MissingTableError is an optional table that does not exist, or that our user may not use. MySQL does not tell such a user which.
type MissingTableError struct {
	Table string
	Grant string // the SQL that lets our user use it
}

func (e *MissingTableError) Error() string {
	return fmt.Sprintf("the engine cannot use the table %s; run `hookqueue migrate` as a user who may create it, and then: %s",
		e.Table, e.Grant)
}

// unlessMissingTable is for a statement whose table, if it is missing, can hold nothing to read or delete.
func unlessMissingTable(err error) error {
	if isMissingTable(err) {
		return nil
	}
	return err
}

func isMissingTable(err error) bool {
	_, is := errors.AsType[*MissingTableError](err)
	return is
}

// asMissingTable gives nil for any other error.
func (s *Store) asMissingTable(err error) *MissingTableError {
	if !isCode(err, commandDenied) && !isCode(err, noSuchTable) && !isSQLiteCode(err, sqlitecode.SQLITE_ERROR) {
		return nil
	}
	for _, t := range tables {
		if t.optional && strings.Contains(err.Error(), s.table(t.name)) {
			return s.missing(t.name)
		}
	}
	return nil
}

func (s *Store) missing(table string) *MissingTableError {
	e := &MissingTableError{Table: s.table(table), Grant: "try again"}
	if db := s.cfg.MySQL; db != nil {
		e.Grant = fmt.Sprintf("GRANT SELECT, INSERT, UPDATE, DELETE ON `%s`.`%s` TO `%s`;", db.DBName, e.Table, db.User)
	}
	return e
}

// MissingGrants gives the SQL for each optional table that our user cannot use in every way.
func (s *Store) MissingGrants(ctx context.Context) (grants []string, err error) {
	for _, t := range tables {
		if !t.optional || s.cfg.MySQL == nil {
			continue
		}
		for _, use := range uses {
			if err = s.explain(s.tryUse(ctx, use, t)); err != nil {
				break
			}
		}
		if isMissingTable(err) {
			grants = append(grants, s.missing(t.name).Grant)
		} else if err != nil {
			return nil, err
		}
	}
	return grants, nil
}

var selectAnyTenant = define("selectAnyTenant", `
	SELECT EXISTS (SELECT 1 FROM {keys} WHERE tenant > '') OR EXISTS (SELECT 1 FROM {endpoints} WHERE tenant > '')
		OR EXISTS (SELECT 1 FROM {destinations} WHERE tenant > '')`)

// checkNoTenants keeps a process that cannot read the tenants from starting where some are in use. It would fail their webhooks.
func (s *Store) checkNoTenants(ctx context.Context) error {
	inUse, err := one(ctx, s, s.reader, scalar[bool], s.bind(selectAnyTenant, nil))
	if err != nil || !inUse {
		return err
	}
	// The MissingTableError is not wrapped, since callers pass over those.
	return fmt.Errorf("%w, and tenants are in use: %s", errNotMigrated, s.missing("tenants").Error())
}
