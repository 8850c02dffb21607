package main

import "slices"

// A figure is one row of the report.
type figure struct {
	label, unit string
	// of makes the targets ratios to another figure of the same run.
	of *figure
	// must and goal are floors for a rate, and upper limits for the rest. Zero sets none.
	must, goal float64
	// worst reports the largest sample in place of the median.
	worst bool
}

const perSecond = "/s"

// The headline figures open the report. They skip declare: Go would declare the ceiling first, because one of them refers to it.
var (
	publishedEvents = &figure{label: "One event a request from 64 clients, with 1,000 ordering keys", unit: perSecond, of: ceiling}
	eventLatencyP50 = &figure{label: "Event to arrival at 100/s, p50", unit: "ms"}
	eventLatencyP99 = &figure{label: "Event to arrival at 100/s, p99", unit: "ms"}
)

var declared []*figure

func allFigures() []*figure {
	return slices.Concat([]*figure{publishedEvents, eventLatencyP50, eventLatencyP99}, declared)
}

// The report keeps the order of these declarations.
var (
	ceiling          = rate("Ceiling: 64 clients straight to the receiver", nil, 0, 0)
	ceilingInProcess = rate("The same clients inside the receiver's process", nil, 0, 0)
	published        = rate("One webhook a request from 64 clients", ceiling, 0.125, 0.20)
	drained          = rate("Plain drain", ceiling, 0.22, 0.40)

	latencyP50 = limit("Publish to arrival at 100/s, p50", "ms", 10, 0)
	latencyP99 = limit("Publish to arrival at 100/s, p99", "ms", 30, 10)

	afterMillion     = rate("Drain beside a million finished rows", drained, 0.8, 0.95)
	drainedMillion   = rate("Drain of a million rows", drained, 0.8, 0.95)
	manyDestinations = rate("Drain over 1,000 destinations", drained, 0.8, 0.95)
	fannedOut        = rate("Fan-out to 10 endpoints", drained, 0.8, 0)
	ordered          = rate("Drain with 1,000 ordering keys", drained, 0.5, 0)

	drainedToEndpoint = rate("Drain of rows that name an endpoint with no rules", drained, 0.95, 0)
	drainedByScript   = rate("The same with a small script", drained, 0.4, 0.6)

	withOneEndpoint   = limit("CPU of engine and database for an event at 10/s, 1 endpoint", "µs", 0, 0)
	withManyEndpoints = declare(figure{label: "The same with 5,000 endpoints, 1 matching", unit: "µs", of: withOneEndpoint, must: 2})

	oneConsumer   = rate("1 consumer at CONCURRENCY=32, receiver taking 200 ms", nil, 0, 0)
	twoConsumers  = rate("2 such consumers", oneConsumer, 1.8, 2)
	fourConsumers = rate("4 such consumers", oneConsumer, 3.4, 4)

	besideHanging = limit("Healthy p99 while 10 receivers hang with 2,000 rows each", "ms", 250, 0)
	besideTurning = limit("Healthy p99 while one turns from fast to hanging", "ms", 250, 0)
	besideDead    = limit("Healthy p99 while a million rows wait for a dead one", "ms", 250, 0)
	besideLooping = limit("A script's p99 at 20/s while another endpoint's loops for ever", "ms", 2000, 0)

	outageRequests = limit("3,000 rows, 503 for 10 s: requests while down", "", 300, 0)
	outageRecovery = limit("3,000 rows, 503 for 10 s: all delivered after", "s", 10, 0)

	flaky = rate("Drain to a receiver that takes 100 ms, and answers 503 to one in 12", nil, 0, 0)

	acceptedOfOne  = rate("Events accepted from 64 clients, for 1 tenant of 5 endpoints", nil, 0, 0)
	acceptedOfMany = rate("The same for 1,000 such tenants in turn", acceptedOfOne, 0.8, 0)
	sentOfOne      = rate("Their webhooks delivered, for 1 tenant", nil, 0, 0)
	sentOfMany     = rate("The same for 1,000 tenants", sentOfOne, 0, 0)
	besideTenant   = limit("A tenant's p99 while 64 clients of another flood 200 endpoints that hang", "ms", 250, 0)

	valueInTenth    = limit("An e-mail address, sought at any path of 100,000 rows", "s", 2, 0)
	numberInTenth   = limit("… a number of two digits", "s", 2, 0)
	valueInMillion  = limit("… that address, in a million rows", "s", 20, 0)
	betweenSearches = rate("… a drain's spells with nobody searching", nil, 0, 0)
	whileSearching  = rate("… and those during a search", betweenSearches, 0.9, 0)

	tenantList     = limit("A small tenant among a million rows of others: its list", "ms", 200, 0)
	tenantByStatus = limit("… its list of the completed", "ms", 200, 0)
	tenantOverview = limit("… its overview", "ms", 200, 0)

	overview         = limit("A million finished rows: overview", "ms", 200, 0)
	listByStatus     = limit("… list of the completed", "ms", 200, 0)
	listByRareStatus = limit("… list of the failed, which are the oldest", "ms", 200, 0)
	listByEndpoint   = limit("… list of an endpoint's, which are the oldest", "ms", 200, 0)
	listUntil        = limit("… list until the table's first seconds", "ms", 200, 0)
	listSince        = limit("… list since then", "ms", 200, 0)
	searchCommon     = limit("… payload search, one row in 1,000 matching", "ms", 0, 0)
	searchAbsent     = limit("… payload search, no row matching", "ms", 0, 0)
	betweenBrowsing  = rate("… a drain's spells with nobody looking", nil, 0, 0)
	whileBrowsing    = rate("… and those under five overviews and lists a second", betweenBrowsing, 0.9, 0)
	overviewWaiting  = limit("A million waiting rows: overview", "ms", 200, 0)
	listWaiting      = limit("… list of the pending", "ms", 200, 0)

	idleEngine   = limit("Idle: the engine's processes together", "% of a core", 1, 0)
	idleDatabase = limit("Idle: the database", "% of a core", 0, 0)
	idleReads    = limit("Idle: rows read, where one scan would read 20,000", "", idleRows, 0)

	smallMemory = memories("1 KiB", 100, 50)
	largeMemory = memories("4 MiB", 0, 0)

	scriptMemory = declare(figure{label: "Peak memory of a consumer's script processes, added up", unit: "MiB", worst: true})
)

func rate(label string, of *figure, must, goal float64) *figure {
	return declare(figure{label: label, unit: perSecond, of: of, must: must, goal: goal})
}

func limit(label, unit string, must, goal float64) *figure {
	return declare(figure{label: label, unit: unit, must: must, goal: goal})
}

func memories(size string, must, goal float64) map[string]*figure {
	byRole := map[string]*figure{}
	for _, role := range []string{"producer", "consumer", "serve"} {
		label := "Peak memory of `" + role + "`, " + size + " payloads"
		byRole[role] = declare(figure{label: label, unit: "MiB", must: must, goal: goal, worst: true})
	}
	return byRole
}

func memoryOf(role string, payloadSize int) *figure {
	if payloadSize == largePayload {
		return largeMemory[role]
	}
	return smallMemory[role]
}

func declare(f figure) *figure {
	declared = append(declared, &f)
	return &f
}

func (f *figure) meets(value, target float64) bool {
	if f.unit == perSecond {
		return value >= target
	}
	return value <= target
}
