// Package worker is one consumer. It takes each row through these stages, which all run at once:
//
//	claimer     takes the rows that the broker's messages stand for, and judges whether each may be sent now
//	dispatcher  has the deliverer make a row's attempt, once the gate, which shares the concurrency, lets it start
//	recorder    writes results in batches, and then tells the log
//	scheduler   publishes each retry to the broker's queue for its delay
//
// A message is acknowledged once its row is claimed. From then on the row's lease stands for it, so a slow receiver
// holds nothing in the broker. The leases are renewed until the result is written, however long that takes.
//
// The claimer has the last word on pauses, circuit breakers, order and limits, since a retry comes back from
// the broker without passing a producer. A row that may not go is handed back, and that costs it no attempt.
//
// Before each batch of results, healthReporter tells the cluster what they showed about their destinations.
// That is what opens and closes a circuit breaker, disables an endpoint, and makes producers shrink a window.
//
// When the store sets a row aside, its message or its result goes to a retrier, and the stage carries on.
package worker
