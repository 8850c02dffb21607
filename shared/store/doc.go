// Package store holds all SQL: the schema, and every step in the life of a row.
// docs/architecture.md explains the words, and who takes each step.
//
// # The states of a row
//
// Users see four statuses. Our own columns divide them into the states below. D is the row's destination,
// T its ticket, H its holder and L the end of its lease. A dot is zero.
//
//	state          status      destination  parked  ticket  holder  lease_until  in_broker  it waits for
//	unsorted       pending     .            .       any     any     any          any        the sorter
//	parked         pending     D            1       .       .       .            .          an older row with its key
//	debouncing     pending     D            2       .       .       .            .          newer rows, for a time
//	waiting        pending     D            .       .       .       .            .          its time, and room
//	in the broker  pending     D            .       T       .       .            1          its retry queue
//	offered        pending     D            .       T       .       .            .          a consumer to start
//	admitted       processing  D            .       T       .       L            .          a consumer
//	claimed        processing  D            .       T       H       L            .          its result
//	recalled       failed      D            .       .       H       L            .          the end of a cancelled request
//	ended          completed   .            .       .       .       .            .          nothing
//	               or failed
//
// SQL that knows nothing of our columns leaves five more. Each is mended by the step that finds it:
//
//	state         how it is known                                         becomes
//	edited        pending, with a lease or next_attempt_at <> planned_at  unsorted
//	stray         processing, with no lease or edited before its claim    unsorted
//	ended by SQL  completed or failed, and still has a destination        ended
//	no status     status is NULL                                          unsorted
//	wrong status  status is ''                                            ended
//
// # The transitions
//
// Those that mend the five states above are in repair.go.
//
//	method           from                       to
//	InsertWebhooks,  nothing                    admitted, waiting, parked or debouncing
//	InsertEvents,
//	FanOut
//	Backfill         nothing                    waiting, parked or debouncing
//	Sort             unsorted                   waiting, parked or debouncing
//	EndBursts        debouncing                 waiting or parked; ended, if it is merged
//	Advance          parked                     waiting
//	Admit            waiting, offered;          admitted
//	                 in the broker, if overdue
//	Offer            waiting                    offered
//	OfferAdmitted    admitted                   offered
//	Withdraw         admitted, offered          waiting
//	Claim            admitted, offered;         claimed
//	                 in the broker, if due
//	                 in the broker, if early    waiting
//	Finish           claimed, recalled          ended, in the broker, waiting, parked or unsorted; see transitions.go
//	KeepInTable      in the broker              waiting
//	CutBackoff       waiting, in the broker     waiting, and due now
//	Fail             any pending state          ended
//	MigrateAndSkip   unfinished, not in flight  ended
//	Cancel           any unfinished state       ended; recalled if it was claimed
//	Retry            any but processing         unsorted
//	Unsort           edited                     unsorted
//	RescueAbandoned  claimed                    waiting
//
// A transition that frees an ordering key also advances it; see order.go.
//
// # How rows are written
//
// A writer first chooses rows with a plain SELECT. Then it changes them by primary key, under a guard that repeats
// the state that it expects. That takes no gap locks, so a site's INSERTs never wait for us, and any number of
// processes may try the same step: one wins, and the others match no row.
//
// Rows are written in batches. When the database will not write one of them, isolate finds it and writes the others,
// and that row is set aside and tried again later. faults.go decides whether an error is a row's or the server's.
//
// # Tenants
//
// A row names its tenant in a column; the empty id is the installation's own. A query for a list takes Within.
// A tenant's bare URLs have destinations of their own, so lines, windows and breakers need not know of tenants.
//
// # Statements
//
// Each fixed statement is defined whole, beside the method that runs it. It names its arguments as :name,
// and writes {name} for a table, for a shared condition, or for what differs between servers; see macros.go.
// testdata has every statement as each server gets it. Searches and migrations put their SQL together as they go.
package store
