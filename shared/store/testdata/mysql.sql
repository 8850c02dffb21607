-- Every statement and part of one, as MySQL gets it. Written by: go test ./shared/store -update

-- addTally
INSERT INTO `wp_webhook_stats` (minute_ms, delivered, failed) VALUES (:minute, :delivered, :failed)
ON DUPLICATE KEY UPDATE delivered = delivered + :delivered, failed = failed + :failed

-- admitIfDue
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET status = 'processing', ticket = :fence + id,
		lease_until = (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + :patience, in_broker = 0
WHERE id IN (:ids) AND status = 'pending' AND parked = 0 AND destination <> 0 AND (next_attempt_at IS NULL
		OR next_attempt_at <= CURRENT_TIMESTAMP) AND (in_broker = 0
		OR next_attempt_at <= NOW() - INTERVAL :overdue_seconds SECOND) AND NOT (lease_until <> 0
		OR NOT COALESCE(next_attempt_at = planned_at OR next_attempt_at IS NULL AND planned_at = '1970-01-01', 0))

-- attemptValues
(:id, :holder, :nonce, :number, :kind, :counted, :started_ms, :duration_ms, :status_code, :error, :response, :url, :exchange)

-- backOff
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET status = 'pending', attempts = CASE WHEN attempts >= 127 THEN 127
		WHEN attempts > 0 THEN attempts + 1 ELSE 1 END,
	planned_at = IF(((TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + :wait) < 2145916800000,
		FROM_UNIXTIME(((TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + :wait + 999) DIV 1000),
		NOW() + INTERVAL (((TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01',
		UTC_TIMESTAMP(3)) DIV 1000) + :wait + 999) DIV 1000 - UNIX_TIMESTAMP()) SECOND),
		next_attempt_at = IF(((TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + :wait) < 2145916800000,
		FROM_UNIXTIME(((TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + :wait + 999) DIV 1000),
		NOW() + INTERVAL (((TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01',
		UTC_TIMESTAMP(3)) DIV 1000) + :wait + 999) DIV 1000 - UNIX_TIMESTAMP()) SECOND),
	not_before = (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + :asked, resume_at = 0,
		in_broker = :in_broker,
	ticket = CASE WHEN :in_broker THEN holder ELSE 0 END, holder = 0, lease_until = 0
WHERE id IN (:ids)

-- bookIfUnchanged
UPDATE `wp_webhook_endpoints` SET next_slot_us = :next WHERE id = :id AND next_slot_us = :was

-- bookPublishingIfUnchanged
UPDATE `wp_webhook_tenants` SET next_slot_us = :next WHERE id = :id AND next_slot_us = :was

-- bornAdmitted
CURRENT_TIMESTAMP, CURRENT_TIMESTAMP, 1000 * UNIX_TIMESTAMP() + 1000, 'processing', :ticket,
		1000 * UNIX_TIMESTAMP() + 1000 + :lease

-- bornDebouncing
IF(((TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + :wait) < 2145916800000,
		FROM_UNIXTIME(((TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + :wait + 999) DIV 1000),
		NOW() + INTERVAL (((TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01',
		UTC_TIMESTAMP(3)) DIV 1000) + :wait + 999) DIV 1000 - UNIX_TIMESTAMP()) SECOND), IF(((TIMESTAMPDIFF(MICROSECOND,
		DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + :wait) < 2145916800000, FROM_UNIXTIME(((TIMESTAMPDIFF(MICROSECOND,
		DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + :wait + 999) DIV 1000), NOW() + INTERVAL (((TIMESTAMPDIFF(MICROSECOND,
		DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + :wait + 999) DIV 1000 - UNIX_TIMESTAMP()) SECOND),
		(TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + :wait, 'pending', 0, 0

-- bornDue
CURRENT_TIMESTAMP, CURRENT_TIMESTAMP, 1000 * UNIX_TIMESTAMP() + 1000, 'pending', 0, 0

-- bornScheduled
IF((:due) < 2145916800000, FROM_UNIXTIME((:due + 999) DIV 1000),
		NOW() + INTERVAL ((:due + 999) DIV 1000 - UNIX_TIMESTAMP()) SECOND), IF((:due) < 2145916800000,
		FROM_UNIXTIME((:due + 999) DIV 1000), NOW() + INTERVAL ((:due + 999) DIV 1000 - UNIX_TIMESTAMP()) SECOND), :due, 'pending',
		0, 0

-- cancelIfUnfinished
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET status = 'failed', reason = :reason, next_attempt_at = NULL, parked = 0,
		ticket = 0, in_broker = 0,
	destination = CASE WHEN holder = 0 THEN 0 ELSE destination END,
	line = CASE WHEN holder = 0 THEN -ABS(line) ELSE line END,
	lease_until = CASE WHEN holder = 0 THEN 0 ELSE lease_until END
WHERE id IN (:ids) AND status IN ('pending', 'processing')

-- claimIfTicketHolds
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET status = 'processing', holder = :fence + id,
		lease_until = (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + :lease, in_broker = 0
WHERE id IN (:ids) AND ticket IN (:tickets) AND holder IN (0, :fence + id) AND COALESCE(next_attempt_at = planned_at
		OR next_attempt_at IS NULL AND planned_at = '1970-01-01', 0)
	AND (status = 'processing' AND lease_until <> 0
		OR status = 'pending' AND lease_until = 0 AND ((next_attempt_at IS NULL OR next_attempt_at <= CURRENT_TIMESTAMP)
		OR in_broker = 1 AND next_attempt_at <= NOW() - INTERVAL (-1) SECOND))

-- claimIncidentsIfFree
UPDATE `wp_webhook_incidents` SET holder = :holder, lease_until = (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01',
		UTC_TIMESTAMP(3)) DIV 1000) + :lease
WHERE audience = :audience AND id <= :newest AND lease_until <= (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01',
		UTC_TIMESTAMP(3)) DIV 1000)

-- closeBreaker
UPDATE `wp_webhook_destinations` SET down_since = 0, strikes = NULL, visit_at = (TIMESTAMPDIFF(MICROSECOND,
		DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) WHERE id IN (:ids)

-- complete
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET status = 'completed', attempts = CASE WHEN attempts >= 127 THEN 127
		WHEN attempts > 0 THEN attempts + 1 ELSE 1 END, next_attempt_at = NULL,
	destination = 0, line = -ABS(line), parked = 0, ticket = 0, holder = 0, lease_until = 0
WHERE id IN (:ids)

-- countAllByStatus
SELECT COUNT(*) FROM (SELECT 1 FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_status`)
		WHERE status = :status LIMIT :limit) counted

-- countAttempts
SELECT COUNT(*) FROM `wp_webhook_attempts` WHERE queue_id IN (:ids)

-- countByStatus
SELECT COUNT(*) FROM (SELECT 1 FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_status`) WHERE status = :status
		AND hookqueue_tenant = :within LIMIT :limit) counted

-- countByTenant
SELECT COUNT(*) FROM (SELECT 1 FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_tenant`) WHERE hookqueue_tenant = :within
		AND status = :status LIMIT :limit) counted

-- countContents
SELECT
	(SELECT COUNT(*) FROM `wp_webhook_keys` WHERE tenant = :tenant),
	(SELECT COUNT(*) FROM `wp_webhook_endpoints` WHERE tenant = :tenant),
	(SELECT COUNT(*) FROM (SELECT 1 FROM `wp_webhook_events` FORCE INDEX (`hookqueue_event_tenant`)
		WHERE hookqueue_tenant = :tenant LIMIT :limit) counted),
	(SELECT COUNT(*) FROM (SELECT 1 FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_tenant`)
		WHERE hookqueue_tenant = :tenant LIMIT :limit) counted)

-- countDue
SELECT COUNT(*), COALESCE(SUM((next_attempt_at IS NULL OR next_attempt_at <= CURRENT_TIMESTAMP)), 0),
	(TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) - MIN(CASE
		WHEN next_attempt_at > '1971-01-01' AND next_attempt_at <= CURRENT_TIMESTAMP THEN 1000 * IF(next_attempt_at BETWEEN '1971-01-01'
		AND '2038-01-01', FLOOR(UNIX_TIMESTAMP(next_attempt_at)), UNIX_TIMESTAMP() + TIMESTAMPDIFF(SECOND, NOW(),
		next_attempt_at)) END),
	(TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) - (SELECT MIN(1000 * IF(CASE
		WHEN next_attempt_at > '1971-01-01' THEN next_attempt_at
		WHEN created_at > '1971-01-01' THEN created_at END BETWEEN '1971-01-01' AND '2038-01-01', FLOOR(UNIX_TIMESTAMP(CASE
		WHEN next_attempt_at > '1971-01-01' THEN next_attempt_at WHEN created_at > '1971-01-01' THEN created_at END)),
		UNIX_TIMESTAMP() + TIMESTAMPDIFF(SECOND, NOW(), CASE WHEN next_attempt_at > '1971-01-01' THEN next_attempt_at
		WHEN created_at > '1971-01-01' THEN created_at END))) FROM (
		SELECT next_attempt_at, created_at FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_status`)
		WHERE status <=> :status LIMIT :batch) first_made WHERE (next_attempt_at IS NULL OR next_attempt_at <= CURRENT_TIMESTAMP))
FROM (SELECT next_attempt_at FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`)
		WHERE status <=> :status LIMIT :cap) counted

-- countEndpoints
SELECT COUNT(*) FROM `wp_webhook_endpoints` WHERE tenant = :tenant

-- countInFlight
SELECT
	(SELECT COUNT(*) FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`)
	WHERE status = 'processing' AND parked = 0 AND destination = :destination AND (holder <> 0
		AND lease_until > (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)) AND id NOT IN (:aside))
	+ (SELECT COUNT(*) FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`)
	WHERE status = 'failed' AND parked = 0 AND destination = :destination AND next_attempt_at IS NULL AND (holder <> 0
		AND lease_until > (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)))

-- countOpenBreakers
SELECT COUNT(*) FROM `wp_webhook_destinations` FORCE INDEX (`hookqueue_visit`) WHERE visit_at > 0 AND down_since <> 0
		AND (:within = '' OR tenant = :within)

-- countOwnEndpoint
SELECT COUNT(*) FROM `wp_webhook_endpoints` WHERE id = :id AND tenant = :within

-- countProcessing
SELECT destination, COUNT(*) FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`)
WHERE status = 'processing' AND parked = 0 AND id NOT IN (:aside) GROUP BY destination

-- countUnfinishedByDestination
SELECT destination, COUNT(*) FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`)
WHERE status IN ('pending', 'processing') AND parked IN (0, 1, 2) AND destination IN (:ids) GROUP BY destination

-- cutIfBackingOff
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET resume_at = 1000 * IF(next_attempt_at BETWEEN '1971-01-01'
		AND '2038-01-01', FLOOR(UNIX_TIMESTAMP(next_attempt_at)), UNIX_TIMESTAMP() + TIMESTAMPDIFF(SECOND, NOW(), next_attempt_at)),
		planned_at = CURRENT_TIMESTAMP, next_attempt_at = CURRENT_TIMESTAMP,
	ticket = 0, holder = 0, lease_until = 0, in_broker = 0
WHERE id IN (:ids) AND status = 'pending' AND next_attempt_at > CURRENT_TIMESTAMP
		AND COALESCE(next_attempt_at = planned_at OR next_attempt_at IS NULL AND planned_at = '1970-01-01', 0)
		AND not_before BETWEEN 1 AND (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)

-- debounceIfUnsorted
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET destination = :destination, line = CASE
		WHEN COALESCE(ordering_key <> '', 0) THEN :destination ELSE 0 END, parked = 2,
	nonce = :nonce, due_since = (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + :wait,
		planned_at = IF(((TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + :wait) < 2145916800000,
		FROM_UNIXTIME(((TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + :wait + 999) DIV 1000),
		NOW() + INTERVAL (((TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01',
		UTC_TIMESTAMP(3)) DIV 1000) + :wait + 999) DIV 1000 - UNIX_TIMESTAMP()) SECOND),
		next_attempt_at = IF(((TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + :wait) < 2145916800000,
		FROM_UNIXTIME(((TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + :wait + 999) DIV 1000),
		NOW() + INTERVAL (((TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01',
		UTC_TIMESTAMP(3)) DIV 1000) + :wait + 999) DIV 1000 - UNIX_TIMESTAMP()) SECOND),
	payload_size = COALESCE(OCTET_LENGTH(payload), 0)
WHERE id IN (:ids) AND status = 'pending' AND destination = 0 AND nonce = 0

-- deleteAttempts
DELETE FROM `wp_webhook_attempts` WHERE queue_id IN (:ids)

-- deleteCanaries
DELETE t FROM `wp_webhook_queue` t FORCE INDEX (PRIMARY) WHERE id IN (:ids)

-- deleteDeadConsumers
DELETE FROM `wp_webhook_consumers` WHERE live_until + producer_until < (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01',
		UTC_TIMESTAMP(3)) DIV 1000) - :age

-- deleteDestination
DELETE FROM `wp_webhook_destinations` WHERE id = :id

-- deleteDestinationsOfTenant
DELETE FROM `wp_webhook_destinations` WHERE tenant = :tenant

-- deleteEndpoint
DELETE FROM `wp_webhook_endpoints` WHERE id = :id

-- deleteEndpointsOfTenant
DELETE FROM `wp_webhook_endpoints` WHERE tenant = :tenant

-- deleteEvents
DELETE t FROM `wp_webhook_events` t FORCE INDEX (PRIMARY) WHERE id IN (:ids)

-- deleteExpiredLinks
DELETE FROM `wp_webhook_links` WHERE expires_ms <= (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)

-- deleteHeldIncidents
DELETE FROM `wp_webhook_incidents` WHERE audience = :audience AND holder = :holder

-- deleteIncidentsOfTenant
DELETE FROM `wp_webhook_incidents` WHERE audience = :tenant

-- deleteKey
DELETE FROM `wp_webhook_keys` WHERE id = :id AND (:within = '' OR tenant = :within)

-- deleteKeysOfTenant
DELETE FROM `wp_webhook_keys` WHERE tenant = :tenant

-- deleteLink
DELETE FROM `wp_webhook_links` WHERE id = :id AND tenant = :tenant

-- deleteLinksOfTenant
DELETE FROM `wp_webhook_links` WHERE tenant = :tenant

-- deleteOldTallies
DELETE FROM `wp_webhook_stats` WHERE minute_ms < (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01',
		UTC_TIMESTAMP(3)) DIV 1000) - :age

-- deleteProcess
DELETE FROM `wp_webhook_consumers` WHERE id = :id

-- deleteTenant
DELETE FROM `wp_webhook_tenants` WHERE id = :tenant

-- deleteTypesOfTenant
DELETE FROM `wp_webhook_types` WHERE tenant = :tenant

-- deleteWebhooks
DELETE t FROM `wp_webhook_queue` t FORCE INDEX (PRIMARY) WHERE id IN (:ids)

-- describeType
REPLACE INTO `wp_webhook_types` (tenant, type, description, example) VALUES (:tenant, :type, :description, :example)

-- destinationCase
WHEN id IN (:ids) THEN :destination

-- destinationValues
(:id, :name, :tenant)

-- disableIfActive
UPDATE `wp_webhook_endpoints` SET status = 'disabled', disabled_reason = :reason WHERE id IN (:ids) AND url = :url
		AND status = 'active'

-- endIfEndedBySQL
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET destination = 0, line = -ABS(line), parked = 0, ticket = 0, holder = 0,
		lease_until = 0, in_broker = 0
WHERE id IN (:ids) AND status IN ('completed', 'failed') AND NOT (holder <> 0 AND lease_until > (TIMESTAMPDIFF(MICROSECOND,
		DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000))

-- endVisitIfUp
UPDATE `wp_webhook_destinations` SET visit_at = 0 WHERE id IN (:ids) AND visit_at = :due AND down_since = 0

-- eventValues
(:payload, body, :tenant, :type, :ordering_key, :idempotency_key, :fingerprint, :nonce, :trace, :status :filled_values)

-- failIfTooOld
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET status = 'failed', reason = :reason, next_attempt_at = NULL,
	destination = 0, line = -ABS(line), parked = 0, ticket = 0, holder = 0, lease_until = 0, in_broker = 0
WHERE id IN (:ids) AND (COALESCE(status, 'pending') IN ('pending', 'processing') AND CASE
		WHEN next_attempt_at > '1971-01-01' THEN next_attempt_at
		WHEN created_at > '1971-01-01' THEN created_at END < NOW() - INTERVAL :age_seconds SECOND AND NOT (holder <> 0
		AND lease_until > (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)))

-- failLocked
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET status = 'failed', reason = :reason, next_attempt_at = NULL,
	destination = 0, line = -ABS(line), parked = 0, ticket = 0, holder = 0, lease_until = 0, in_broker = 0
WHERE id IN (:ids)

-- forgetHealth
UPDATE `wp_webhook_destinations` SET name = NULL, down_since = 0, failing_since = 0, streak_since = 0, strikes = NULL,
		visit_at = (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)
WHERE id = :id

-- forgetType
DELETE FROM `wp_webhook_types` WHERE tenant = :tenant AND type = :type

-- forgetURLRefusal
DELETE FROM `wp_webhook_settings` WHERE name = 'url_refusal'

-- forgetWaitAsked
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET not_before = 1 WHERE id IN (:ids)
		AND not_before > (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)

-- giveUp
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET status = 'failed', reason = :reason, next_attempt_at = NULL,
	attempts = CASE WHEN :counted THEN CASE WHEN attempts >= 127 THEN 127 WHEN attempts > 0 THEN attempts + 1 ELSE 1 END
		ELSE attempts END,
	destination = 0, line = -ABS(line), parked = 0, ticket = 0, holder = 0, lease_until = 0
WHERE id IN (:ids)

-- handBack
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET status = 'pending', ticket = 0, holder = 0, lease_until = 0
		WHERE id IN (:ids)

-- incidentValues
(:audience, :type, :tenant, :destination, :origin, :reason, :webhooks, :queue_id, :last_answer, (TIMESTAMPDIFF(MICROSECOND,
		DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000))

-- insertAttempts
INSERT IGNORE INTO `wp_webhook_attempts`
	(queue_id, holder, nonce, number, kind, counted, started_ms, duration_ms, status_code, error, response, url, exchange)
VALUES :attempts

-- insertDefaultSecret
INSERT IGNORE INTO `wp_webhook_settings` (name, value) VALUES ('signing_secret', :secret)

-- insertEndpoint
INSERT INTO `wp_webhook_endpoints` (tenant, name, url, description, event_types, `filter`, rules, credentials,
		max_concurrency, rate_limit,
	idempotency_key, status, created_ms)
VALUES (:tenant, :name, :url, :description, :event_types, :filter, :rules, :credentials, :max_concurrency, :rate_limit,
	:idempotency_key, 'active', (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000))

-- insertEvents
INSERT INTO `wp_webhook_events` (body, payload, hookqueue_tenant, type, ordering_key, idempotency_key, fingerprint, nonce,
	hookqueue_trace, status :filled_columns)
VALUES :events

-- insertIncidents
INSERT INTO `wp_webhook_incidents` (audience, type, tenant, destination, origin, reason, webhooks, queue_id, last_answer,
		created_ms)
VALUES :incidents

-- insertKey
INSERT INTO `wp_webhook_keys` (tenant, name, scope, token_hash, created_ms) VALUES (:tenant, :name, :scope, :hash,
		(TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000))

-- insertLink
INSERT INTO `wp_webhook_links` (tenant, endpoint_id, manage, token_hash, expires_ms, created_ms)
VALUES (:tenant, :endpoint_id, :manage, :hash, (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01',
		UTC_TIMESTAMP(3)) DIV 1000) + :life, (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000))

-- insertProcess
INSERT INTO `wp_webhook_consumers` (id, host, version, concurrency, started_ms, settings, live_until, producer_until)
VALUES (:id, :host, :version, :concurrency, :started_ms, :settings,
	CASE WHEN :producer THEN 0 ELSE (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + :within END,
		CASE WHEN :producer THEN (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + :within ELSE 0 END)

-- insertTenant
INSERT IGNORE INTO `wp_webhook_tenants` (id, name, credentials, created_ms) VALUES (:id, '', :credentials,
		(TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000))

-- insertURLRefusal
INSERT IGNORE INTO `wp_webhook_settings` (name, value) VALUES ('url_refusal', :refusal)

-- insertWebhooks
INSERT INTO `wp_webhook_queue` (body, payload, payload_size, url, url_sum, headers, endpoint_id, event_id, event_type,
		hookqueue_tenant,
	idempotency_key, fingerprint, nonce, destination, ordering_key, line, parked, hookqueue_trace,
	next_attempt_at, planned_at, due_since, status, ticket, lease_until :filled_columns)
VALUES :webhooks

-- keepEnding
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET destination = 0, line = -ABS(line), parked = 0, ticket = 0, holder = 0,
		lease_until = 0
WHERE id IN (:ids)

-- keepInTableIfEarly
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET in_broker = 0, ticket = 0
WHERE id IN (:ids) AND ticket IN (:tickets) AND status = 'pending' AND in_broker = 1
		AND next_attempt_at > NOW() - INTERVAL (-1) SECOND

-- keepInTableIfTicketHolds
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET in_broker = 0, ticket = 0 WHERE id IN (:ids) AND ticket IN (:holders)

-- keepSchedule
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET status = 'pending',
	planned_at = CASE WHEN resume_at > (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01',
		UTC_TIMESTAMP(3)) DIV 1000) THEN IF((resume_at) < 2145916800000, FROM_UNIXTIME((resume_at + 999) DIV 1000),
		NOW() + INTERVAL ((resume_at + 999) DIV 1000 - UNIX_TIMESTAMP()) SECOND) ELSE planned_at END,
	next_attempt_at = CASE WHEN resume_at > (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01',
		UTC_TIMESTAMP(3)) DIV 1000) THEN IF((resume_at) < 2145916800000, FROM_UNIXTIME((resume_at + 999) DIV 1000),
		NOW() + INTERVAL ((resume_at + 999) DIV 1000 - UNIX_TIMESTAMP()) SECOND) ELSE next_attempt_at END,
	resume_at = 0, ticket = 0, holder = 0, lease_until = 0
WHERE id IN (:ids)

-- lineArgument
SELECT :n AS n, :key AS line_key, :destination AS line_destination

-- lockClaimed
SELECT id, holder, nonce, COALESCE(status, ''), COALESCE(next_attempt_at = planned_at OR next_attempt_at IS NULL
		AND planned_at = '1970-01-01', 0) FROM `wp_webhook_queue` FORCE INDEX (PRIMARY) WHERE id IN (:ids) FOR UPDATE

-- lockDestinations
SELECT id, COALESCE(name, ''), down_since, failing_since, strikes, setbacks, COALESCE(last_error, ''), probe_id, tenant,
		streak_since, failed_ms, (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)
		FROM `wp_webhook_destinations` WHERE id IN (:ids) FOR UPDATE

-- lockEndpoint
SELECT id, url, event_types, `filter`, rules, tenant, COALESCE(name, ''), description, credentials, max_concurrency,
		rate_limit, next_slot_us - (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) * 1000, status,
		COALESCE(disabled_reason, ''), resumed_ms, created_ms, version FROM `wp_webhook_endpoints` WHERE id IN (:ids) FOR UPDATE

-- lockEvents
SELECT id FROM `wp_webhook_events` FORCE INDEX (PRIMARY) WHERE id IN (:ids) AND hookqueue_erased = 0 FOR UPDATE

-- lockPendingEvents
SELECT id, hookqueue_last_endpoint FROM `wp_webhook_events` FORCE INDEX (PRIMARY) WHERE id IN (:ids)
		AND status IN ('pending', 'fanning_out') FOR UPDATE

-- lockTenant
SELECT id, name, allow_networks, max_endpoints, publish_rate, credentials, created_ms FROM `wp_webhook_tenants`
		WHERE id IN (:ids) FOR UPDATE

-- lockToErase
SELECT id, COALESCE(event_id, 0) FROM `wp_webhook_queue` FORCE INDEX (PRIMARY) WHERE id IN (:ids) FOR UPDATE

-- lockToExpire
SELECT id FROM `wp_webhook_queue` FORCE INDEX (PRIMARY) WHERE id IN (:ids) AND status IN ('completed', 'failed') FOR UPDATE

-- lockWithStatus
SELECT COALESCE(url, ''), COALESCE(endpoint_id, 0), url_sum, hookqueue_tenant, id, destination, nonce, COALESCE(event_type,
		''), CASE WHEN attempts > 0 THEN attempts ELSE 0 END FROM `wp_webhook_queue` FORCE INDEX (PRIMARY)
WHERE id IN (:ids) AND status = :status FOR UPDATE

-- measurePayloads
SELECT id, COALESCE(LENGTH(CASE WHEN payload = CAST(body AS JSON) THEN CAST(body AS BINARY)
		ELSE CAST(payload AS BINARY) END), 0) FROM `wp_webhook_queue` FORCE INDEX (PRIMARY) WHERE id IN (:ids)

-- mergeIfDebouncing
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET status = 'completed', reason = 'merged', next_attempt_at = NULL,
	destination = 0, line = -ABS(line), parked = 0
WHERE id IN (:ids) AND status = 'pending' AND parked = 2

-- moveToBackIfDue
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET planned_at = CURRENT_TIMESTAMP, next_attempt_at = CURRENT_TIMESTAMP,
		in_broker = 0
WHERE id IN (:ids) AND status = 'pending' AND destination <> 0 AND (next_attempt_at IS NULL
		OR next_attempt_at <= CURRENT_TIMESTAMP) AND NOT (lease_until <> 0 OR NOT COALESCE(next_attempt_at = planned_at
		OR next_attempt_at IS NULL AND planned_at = '1970-01-01', 0))

-- nameDestinations
INSERT IGNORE INTO `wp_webhook_destinations` (id, name, tenant) VALUES :destinations

-- noteErasedCopy
UPDATE `wp_webhook_events` FORCE INDEX (PRIMARY) SET hookqueue_erased = 1 WHERE id IN (:ids)

-- noteScrubbed
INSERT IGNORE INTO `wp_webhook_settings` (name, value) VALUES ('free_space_is_clean', '1')

-- noteSubscriber
UPDATE `wp_webhook_events` FORCE INDEX (PRIMARY) SET status = 'fanned_out' WHERE id IN (:ids) AND status = 'no_subscribers'

-- noteWrite
INSERT INTO `wp_webhook_settings` (name, value) VALUES ('write_check', (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01',
		UTC_TIMESTAMP(3)) DIV 1000)) ON DUPLICATE KEY UPDATE value = (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01',
		UTC_TIMESTAMP(3)) DIV 1000)

-- offerIfAdmitted
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET status = 'pending', lease_until = 0
WHERE id IN (:ids) AND status = 'processing' AND holder = 0 AND lease_until <> 0

-- offerIfDue
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET ticket = :fence + id
WHERE id IN (:ids) AND status = 'pending' AND parked = 0 AND destination <> 0 AND (next_attempt_at IS NULL
		OR next_attempt_at <= CURRENT_TIMESTAMP) AND ticket = 0 AND NOT (lease_until <> 0
		OR NOT COALESCE(next_attempt_at = planned_at OR next_attempt_at IS NULL AND planned_at = '1970-01-01', 0))

-- park
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET status = 'pending', parked = 1, ticket = 0, holder = 0,
		lease_until = 0 WHERE id IN (:ids)

-- pauseEndpoint
UPDATE `wp_webhook_endpoints` SET status = 'paused', disabled_reason = NULL WHERE id = :id

-- planProbeIfFirst
UPDATE `wp_webhook_destinations` SET visit_at = (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01',
		UTC_TIMESTAMP(3)) DIV 1000) + :interval, probe_id = COALESCE(:row, probe_id)
WHERE id IN (:ids) AND visit_at = :due AND down_since <> 0

-- probeAgainIfDown
UPDATE `wp_webhook_destinations` SET visit_at = (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01',
		UTC_TIMESTAMP(3)) DIV 1000) WHERE id IN (:ids) AND down_since <> 0

-- releaseHeldIncidents
UPDATE `wp_webhook_incidents` SET holder = 0, lease_until = 0 WHERE audience = :audience AND holder = :holder

-- releaseIfDebouncing
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET parked = COALESCE(ordering_key <> '', 0),
		planned_at = CURRENT_TIMESTAMP, next_attempt_at = CURRENT_TIMESTAMP, due_since = (TIMESTAMPDIFF(MICROSECOND,
		DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)
WHERE id IN (:ids) AND status = 'pending' AND parked = 2

-- renewIfHeld
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET lease_until = (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01',
		UTC_TIMESTAMP(3)) DIV 1000) + :lease WHERE id IN (:ids) AND holder IN (:holders)

-- renewIfUnclaimed
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET lease_until = (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01',
		UTC_TIMESTAMP(3)) DIV 1000) + :patience
WHERE id IN (:ids) AND status = 'processing' AND holder = 0 AND lease_until BETWEEN 1 AND (TIMESTAMPDIFF(MICROSECOND,
		DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)

-- rerouteIfHeld
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET url = :url, url_sum = :url_sum WHERE id IN (:ids)
		AND holder IN (:holders)

-- rescueIfAbandoned
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET status = 'pending', ticket = 0, holder = 0, lease_until = 0
WHERE id IN (:ids) AND status = 'processing' AND holder <> 0 AND lease_until BETWEEN 1 AND :by

-- resort
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET status = 'pending', attempts = CASE WHEN :counted THEN CASE
		WHEN attempts >= 127 THEN 127 WHEN attempts > 0 THEN attempts + 1 ELSE 1 END ELSE attempts END,
	destination = 0, line = 0, parked = 0, ticket = 0, holder = 0, lease_until = 0
WHERE id IN (:ids)

-- restartHealth
UPDATE `wp_webhook_destinations` SET failing_since = CASE WHEN failing_since = 0 THEN 0 ELSE (TIMESTAMPDIFF(MICROSECOND,
		DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) END,
	streak_since = 0, strikes = NULL, visit_at = (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)
WHERE id = :id

-- resumeIfPaused
UPDATE `wp_webhook_endpoints` SET status = 'active', disabled_reason = NULL, resumed_ms = (TIMESTAMPDIFF(MICROSECOND,
		DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) WHERE id = :id AND status <> 'active'

-- retryElsewhereIfIdle
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET url = :url, url_sum = -1, status = 'pending', attempts = 0,
		next_attempt_at = NULL, reason = NULL,
	destination = 0, line = 0, parked = 0, ticket = 0, holder = 0, lease_until = 0, in_broker = 0
WHERE id IN (:ids) AND COALESCE(status, '') <> 'processing' AND NOT (holder <> 0
		AND lease_until > (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)) AND (:was = ''
		OR COALESCE(status, 'pending') = :was)

-- retryIfIdle
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET status = 'pending', attempts = 0, next_attempt_at = NULL, reason = NULL,
	destination = 0, line = 0, parked = 0, ticket = 0, holder = 0, lease_until = 0, in_broker = 0
WHERE id IN (:ids) AND COALESCE(status, '') <> 'processing' AND NOT (holder <> 0
		AND lease_until > (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)) AND (:was = ''
		OR COALESCE(status, 'pending') = :was)

-- sealCredentials
UPDATE `wp_webhook_endpoints` SET credentials = :sealed WHERE id = :row AND credentials = :plain

-- sealDefaultSecret
UPDATE `wp_webhook_settings` SET value = :sealed WHERE name = :row AND value = :plain

-- sealTenantSecret
UPDATE `wp_webhook_tenants` SET credentials = :sealed WHERE id = :row AND credentials = :plain

-- selectAdmitted
SELECT id FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`) WHERE status = 'processing' AND holder = 0
		AND lease_until <> 0 AND id NOT IN (:aside) LIMIT :limit

-- selectAlertListeners
SELECT id, url, event_types, `filter`, rules, tenant FROM `wp_webhook_endpoints` WHERE event_types LIKE '%hookqueue.%'

-- selectAnyTenant
SELECT EXISTS (SELECT 1 FROM `wp_webhook_keys` WHERE tenant > '') OR EXISTS (SELECT 1 FROM `wp_webhook_endpoints`
		WHERE tenant > '')
	OR EXISTS (SELECT 1 FROM `wp_webhook_destinations` WHERE tenant > '')

-- selectAskedToWait
SELECT id FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`)
WHERE status = 'pending' AND parked = 0 AND destination = :id AND next_attempt_at > CURRENT_TIMESTAMP
		AND not_before > (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)

-- selectAttempts
SELECT queue_id, number, kind, counted, started_ms, duration_ms * 1000000, COALESCE(status_code, 0), COALESCE(error, ''),
		COALESCE(response, ''), COALESCE(url, ''), COALESCE(exchange, '') FROM `wp_webhook_attempts` WHERE queue_id = :id
		AND nonce = (SELECT nonce FROM `wp_webhook_queue` WHERE id = :id)
ORDER BY started_ms, number

-- selectBackingOff
SELECT id FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`)
WHERE status = 'pending' AND parked = 0 AND destination = :destination AND next_attempt_at > CURRENT_TIMESTAMP
		AND COALESCE(next_attempt_at = planned_at OR next_attempt_at IS NULL AND planned_at = '1970-01-01', 0)
		AND not_before BETWEEN 1 AND (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) AND not_before <= :due
	AND id NOT IN (:aside) LIMIT :limit

-- selectBursts
SELECT burst, MIN(CASE WHEN is_due THEN id END), MAX(id) FROM (
	SELECT id, (next_attempt_at IS NULL OR next_attempt_at <= CURRENT_TIMESTAMP) AS is_due, CASE
		WHEN :by_key THEN COALESCE(ordering_key, '') ELSE '' END AS burst FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`)
	WHERE status = 'pending' AND parked = 2 AND destination = :destination AND id NOT IN (:aside)) waiting
GROUP BY burst HAVING MAX(is_due) LIMIT :limit

-- selectCanaryStage
SELECT COALESCE((SELECT CASE
	WHEN status = 'completed' AND reason = 'skipped' THEN 'arrived'
	WHEN attempts > 0 OR NOT status IN ('pending', 'processing') THEN 'taken'
	WHEN destination = 0 THEN 'unsorted'
	WHEN holder <> 0 THEN 'claimed'
	WHEN ticket <> 0 THEN 'admitted'
	ELSE 'waiting' END FROM `wp_webhook_queue` WHERE id = :id), 'taken')

-- selectClaimed
SELECT COALESCE(url, ''), COALESCE(endpoint_id, 0), url_sum, hookqueue_tenant, id, holder, nonce, destination, CASE
		WHEN line <> 0 THEN COALESCE(ordering_key, '') ELSE '' END, ABS(line),
	CASE WHEN attempts > 0 THEN attempts ELSE 0 END, COALESCE(headers, ''), COALESCE(event_type, ''), COALESCE(hookqueue_trace,
		''), resume_at > (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000), SUBSTR(CASE
		WHEN payload = CAST(body AS JSON) THEN CAST(body AS BINARY) ELSE CAST(payload AS BINARY) END, 1, 32769)
FROM `wp_webhook_queue` FORCE INDEX (PRIMARY) WHERE id IN (:ids) AND holder = :fence + id

-- selectColumnsAndIndexes
SELECT column_name, data_type, COALESCE(character_maximum_length, 0), COALESCE(collation_name, ''), is_nullable = 'YES',
	is_nullable = 'NO' AND column_default IS NULL AND LOWER(extra) NOT REGEXP 'auto_increment|generated'
FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = :table
UNION ALL SELECT index_name, 'index', 0, '', 0, 0
FROM information_schema.statistics WHERE table_schema = DATABASE() AND table_name = :table

-- selectCopies
SELECT event_id, COALESCE(endpoint_id, 0) FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_event`) WHERE event_id IN (:ids)

-- selectCopyIDs
SELECT event_id, id FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_event`) WHERE event_id IN (:ids) ORDER BY id

-- selectDebounced
SELECT DISTINCT destination FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`) WHERE status = 'pending'
		AND parked = 2 AND (next_attempt_at IS NULL OR next_attempt_at <= CURRENT_TIMESTAMP)

-- selectDefaultSecret
SELECT value FROM `wp_webhook_settings` WHERE name = 'signing_secret'

-- selectDescribedType
SELECT type, description, example FROM `wp_webhook_types` described WHERE type = :type AND (tenant = :tenant
		OR tenant = '' AND NOT EXISTS (SELECT 1 FROM `wp_webhook_types` own WHERE own.tenant = :tenant
		AND own.type = described.type))

-- selectDescribedTypes
SELECT type, description, example FROM `wp_webhook_types` described WHERE type > :after AND (tenant = :tenant
		OR tenant = '' AND NOT EXISTS (SELECT 1 FROM `wp_webhook_types` own WHERE own.tenant = :tenant
		AND own.type = described.type)) ORDER BY type LIMIT :limit

-- selectDestinationIDs
SELECT id FROM `wp_webhook_destinations` WHERE id > :after AND (:within = '' OR tenant = :within) ORDER BY id LIMIT :limit

-- selectDestinations
SELECT id, COALESCE(name, ''), down_since, failing_since, strikes, setbacks, COALESCE(last_error, ''), probe_id, tenant,
		streak_since, failed_ms FROM `wp_webhook_destinations` WHERE id IN (:ids)

-- selectDue
(SELECT COALESCE(url, ''), COALESCE(endpoint_id, 0), url_sum, hookqueue_tenant, id, destination, CASE
		WHEN attempts > 0 THEN attempts ELSE 0 END, payload_size, ticket, COALESCE(ordering_key <> '', 0), in_broker, nonce,
		COALESCE(event_type, ''), (lease_until <> 0 OR NOT COALESCE(next_attempt_at = planned_at OR next_attempt_at IS NULL
		AND planned_at = '1970-01-01', 0)) FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`)
WHERE status = 'pending' AND parked = 0 AND destination = :destination AND (next_attempt_at IS NULL
		OR next_attempt_at <= CURRENT_TIMESTAMP) AND ((in_broker = 0
		OR next_attempt_at <= NOW() - INTERVAL :overdue_seconds SECOND) OR (lease_until <> 0
		OR NOT COALESCE(next_attempt_at = planned_at OR next_attempt_at IS NULL AND planned_at = '1970-01-01', 0)))
		AND id NOT IN (:aside)
ORDER BY next_attempt_at, id LIMIT :limit)

-- selectEmptyStatus
SELECT id FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`) WHERE status = '' AND id NOT IN (:aside) LIMIT :limit

-- selectEndedBySQL
SELECT id FROM (SELECT id FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`)
	WHERE status IN ('completed', 'failed') AND parked = 0 AND destination > 0 AND NOT (holder <> 0
		AND lease_until > (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)) AND id NOT IN (:aside)
	LIMIT :limit) free
UNION ALL SELECT id FROM (SELECT id FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`)
	WHERE status IN ('completed', 'failed') AND parked > 0 AND id NOT IN (:aside)
	LIMIT :limit) parked

-- selectEndpointByKey
SELECT id FROM `wp_webhook_endpoints` WHERE idempotency_key = :idempotency_key AND tenant = :tenant

-- selectEndpointURLs
SELECT id, url FROM `wp_webhook_endpoints` WHERE id IN (:ids)

-- selectEndpoints
SELECT id, url, event_types, `filter`, rules, tenant, COALESCE(name, ''), description, credentials, max_concurrency,
		rate_limit, next_slot_us - (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) * 1000, status,
		COALESCE(disabled_reason, ''), resumed_ms, created_ms, version FROM `wp_webhook_endpoints` WHERE id IN (:ids)

-- selectEndpointsAfter
SELECT id, url, event_types, `filter`, rules, tenant, COALESCE(name, ''), description, credentials, max_concurrency,
		rate_limit, next_slot_us - (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) * 1000, status,
		COALESCE(disabled_reason, ''), resumed_ms, created_ms, version FROM `wp_webhook_endpoints` WHERE id > :after
		AND (:within = '' OR tenant = :within) ORDER BY id LIMIT :limit

-- selectEventIDs
SELECT DISTINCT e.id FROM `wp_webhook_queue` q FORCE INDEX (PRIMARY) JOIN `wp_webhook_events` e ON e.id = q.event_id
		WHERE q.id IN (:ids)

-- selectEvents
SELECT id, hookqueue_tenant, type, SUBSTR(CASE WHEN payload = CAST(body AS JSON) THEN CAST(body AS BINARY)
		ELSE CAST(payload AS BINARY) END, 1, :largest + 1), COALESCE(ordering_key, ''), REPLACE(status, 'fanning_out', 'pending'),
	COALESCE(reason, ''), 1000 * IF(created_at BETWEEN '1971-01-01' AND '2038-01-01', FLOOR(UNIX_TIMESTAMP(created_at)),
		UNIX_TIMESTAMP() + TIMESTAMPDIFF(SECOND, NOW(), created_at)), hookqueue_last_endpoint, COALESCE(hookqueue_trace, '')
FROM `wp_webhook_events` WHERE id IN (:ids) ORDER BY id

-- selectEventsAfter
SELECT id FROM `wp_webhook_events` WHERE id > :after ORDER BY id LIMIT :limit

-- selectEventsByKeys
SELECT id, REPLACE(status, 'fanning_out', 'pending'), fingerprint, hookqueue_tenant, idempotency_key
		FROM `wp_webhook_events` FORCE INDEX (`hookqueue_event_key`)
WHERE idempotency_key IN (:keys) AND hookqueue_tenant = :tenant

-- selectEventsOfPeriod
SELECT id FROM `wp_webhook_events` FORCE INDEX (`hookqueue_event_tenant`)
WHERE hookqueue_tenant = :tenant AND created_at >= :since AND created_at < :until AND id > :after ORDER BY id LIMIT :limit

-- selectEventsOfTenant
SELECT id FROM `wp_webhook_events` FORCE INDEX (`hookqueue_event_tenant`) WHERE hookqueue_tenant = :tenant LIMIT :limit

-- selectFronts
SELECT n,
	CASE WHEN EXISTS (SELECT 1 FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`) WHERE status = 'pending'
		AND parked = 0 AND destination = 0)
		OR EXISTS (SELECT 1 FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`) WHERE status = 'processing' AND parked = 0
		AND destination = 0)
	THEN (SELECT id FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_line`) WHERE ordering_key = line_key AND line = 0
		AND parked = 0 AND status IN ('pending', 'processing') LIMIT 1) END,
	(SELECT id FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_line`) WHERE ordering_key = line_key
		AND line = line_destination AND parked = 1 LIMIT 1),
	(SELECT id FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_line`) WHERE ordering_key = line_key
		AND line = line_destination AND parked = 2 LIMIT 1),
	free.id, COALESCE(free.status IN ('pending', 'processing'), 0), COALESCE((holder <> 0
		AND lease_until > (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)), 0)
FROM (:lines) asked
LEFT JOIN `wp_webhook_queue` free FORCE INDEX (`hookqueue_line`) ON free.ordering_key = line_key
		AND free.line = line_destination AND free.parked = 0

-- selectHeldIncidents
SELECT i.type, i.tenant, i.destination, i.origin, i.reason, alike.webhooks, i.queue_id,
	CASE WHEN i.reason = 'destination_down' THEN COALESCE(d.last_error, '') ELSE i.last_answer END
FROM (SELECT MAX(id) AS id, SUM(webhooks) AS webhooks FROM `wp_webhook_incidents` WHERE audience = :audience
		AND holder = :holder
	GROUP BY type, tenant, destination, reason) alike
JOIN `wp_webhook_incidents` i ON i.id = alike.id LEFT JOIN `wp_webhook_destinations` d ON d.id = i.destination
ORDER BY i.id

-- selectInBursts
SELECT COALESCE(url, ''), COALESCE(endpoint_id, 0), url_sum, hookqueue_tenant, id, destination, CASE
		WHEN attempts > 0 THEN attempts ELSE 0 END, payload_size, ticket, COALESCE(ordering_key <> '', 0), in_broker, nonce,
		COALESCE(event_type, ''), (lease_until <> 0 OR NOT COALESCE(next_attempt_at = planned_at OR next_attempt_at IS NULL
		AND planned_at = '1970-01-01', 0)), CASE WHEN :by_key THEN COALESCE(ordering_key, '') ELSE '' END
		FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`)
WHERE status = 'pending' AND parked = 2 AND destination = :destination AND id <= :newest AND id NOT IN (:aside)
	AND (NOT :by_key OR COALESCE(ordering_key, '') IN (:keys))
LIMIT :limit

-- selectIncidentBursts
SELECT audience, MIN(created_ms), MAX(created_ms), (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01',
		UTC_TIMESTAMP(3)) DIV 1000), MAX(lease_until) > (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000),
		MAX(id) FROM `wp_webhook_incidents` GROUP BY audience

-- selectIndexesOnURL
SELECT index_name FROM information_schema.statistics
WHERE table_schema = DATABASE() AND table_name = :table AND column_name = 'url' AND sub_part IS NULL AND index_type = 'BTREE'
	AND EXISTS (SELECT 1 FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = :table
		AND column_name = 'url' AND character_octet_length > character_maximum_length)
	AND VERSION() NOT LIKE '%MariaDB%'
ORDER BY index_name

-- selectKey
SELECT id, tenant, name, scope, created_ms FROM `wp_webhook_keys` WHERE token_hash = :hash

-- selectKeys
SELECT id, tenant, name, scope, created_ms FROM `wp_webhook_keys` WHERE (:within = '' OR tenant = :within) ORDER BY id

-- selectKeysOfPendingEvents
SELECT hookqueue_tenant, COALESCE(ordering_key, '') FROM `wp_webhook_events` FORCE INDEX (`hookqueue_event_status`)
WHERE status IN ('pending', 'fanning_out') AND hookqueue_tenant IN (:tenants) LIMIT :limit

-- selectLastAttempts
SELECT queue_id, number, kind, counted, started_ms, duration_ms * 1000000, COALESCE(status_code, 0), COALESCE(error, ''),
		COALESCE(response, ''), COALESCE(url, ''), COALESCE(exchange, '') FROM `wp_webhook_attempts` WHERE (queue_id,
		started_ms) IN (
	SELECT a.queue_id, MAX(a.started_ms) FROM `wp_webhook_queue` q FORCE INDEX (PRIMARY) JOIN `wp_webhook_attempts` a ON a.queue_id
		= q.id AND a.nonce = q.nonce
	WHERE q.id IN (:ids) GROUP BY a.queue_id) AND queue_id IN (:ids)
ORDER BY number

-- selectLateLeases
SELECT id FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`)
WHERE status = 'processing' AND holder <> 0 AND lease_until BETWEEN 1 AND (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01',
		UTC_TIMESTAMP(3)) DIV 1000) + :left

-- selectLeastFannedOut
SELECT id FROM `wp_webhook_events` FORCE INDEX (`hookqueue_event_status`) WHERE status = 'fanning_out' AND id NOT IN (:aside)
ORDER BY hookqueue_last_endpoint, id LIMIT 1

-- selectLinesOfKeys
SELECT ordering_key, line FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_line`) WHERE ordering_key IN (:keys)
		AND line > 0 GROUP BY ordering_key, line

-- selectLink
SELECT id, tenant, endpoint_id, manage, expires_ms, created_ms FROM `wp_webhook_links` WHERE token_hash = :hash
		AND expires_ms > (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)

-- selectLinks
SELECT id, tenant, endpoint_id, manage, expires_ms, created_ms FROM `wp_webhook_links` WHERE tenant = :tenant
		AND id > :after AND expires_ms > (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01',
		UTC_TIMESTAMP(3)) DIV 1000) ORDER BY id LIMIT :limit

-- selectMissed
SELECT id, LENGTH(payload), type FROM `wp_webhook_events` e FORCE INDEX (PRIMARY)
WHERE id IN (:ids) AND status IN ('fanned_out', 'no_subscribers') AND hookqueue_erased = 0
	AND NOT EXISTS (SELECT 1 FROM `wp_webhook_queue` q FORCE INDEX (`hookqueue_event`) WHERE q.event_id = e.id
		AND q.endpoint_id = :endpoint)
ORDER BY id

-- selectNewEvents
SELECT id FROM `wp_webhook_events` FORCE INDEX (PRIMARY) WHERE id >= :first AND nonce = :nonce ORDER BY id LIMIT :count

-- selectNewWebhooks
SELECT id FROM `wp_webhook_queue` FORCE INDEX (PRIMARY) WHERE id >= :first AND nonce = :nonce ORDER BY id LIMIT :count

-- selectNewestEvents
SELECT id, type, 1000 * IF(created_at BETWEEN '1971-01-01' AND '2038-01-01', FLOOR(UNIX_TIMESTAMP(created_at)),
		UNIX_TIMESTAMP() + TIMESTAMPDIFF(SECOND, NOW(), created_at)) FROM `wp_webhook_events` WHERE (:within = ''
		OR hookqueue_tenant = :within) ORDER BY id DESC LIMIT :limit

-- selectNewestUnderKeys
SELECT ordering_key, COALESCE(event_id, 0), 1000 * IF(created_at BETWEEN '1971-01-01' AND '2038-01-01',
		FLOOR(UNIX_TIMESTAMP(created_at)), UNIX_TIMESTAMP() + TIMESTAMPDIFF(SECOND, NOW(), created_at)) FROM (
	SELECT MAX(id) AS id FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_line`) WHERE ordering_key IN (:keys)
		AND line IN (:endpoint, -:endpoint)
	GROUP BY ordering_key, line, parked
	UNION ALL SELECT id FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_line`) WHERE ordering_key IN (:keys) AND line = 0
		AND endpoint_id = :endpoint
) newest CROSS JOIN `wp_webhook_queue` FORCE INDEX (PRIMARY) USING (id)

-- selectNewestUnsorted
SELECT COALESCE(url, ''), COALESCE(endpoint_id, 0), url_sum, hookqueue_tenant, id, COALESCE(ordering_key, ''), nonce = 0
		AND (next_attempt_at IS NULL OR next_attempt_at <= CURRENT_TIMESTAMP) FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`)
WHERE status = 'pending' AND parked = 0 AND destination = 0 AND id NOT IN (:aside)
ORDER BY next_attempt_at DESC, id DESC LIMIT :limit

-- selectNextPublishSlot
SELECT next_slot_us, (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) * 1000
		FROM `wp_webhook_tenants` WHERE id = :id

-- selectNextSlot
SELECT next_slot_us, (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) * 1000
		FROM `wp_webhook_endpoints` WHERE id = :id

-- selectNow
SELECT (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)

-- selectNullStatus
SELECT id FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`) WHERE status IS NULL AND id NOT IN (:aside) LIMIT :limit

-- selectOffered
SELECT id FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`)
WHERE status = 'pending' AND parked = 0 AND destination IN (:destinations) AND (next_attempt_at IS NULL
		OR next_attempt_at <= CURRENT_TIMESTAMP) AND ticket <> 0

-- selectOldCanaries
SELECT id FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_key`)
WHERE idempotency_key > :first AND idempotency_key < :last AND url = :url AND created_at < NOW() - INTERVAL 120 SECOND

-- selectOldEvents
SELECT id, status NOT IN ('pending', 'fanning_out') AND NOT EXISTS (SELECT 1
		FROM `wp_webhook_queue` q FORCE INDEX (`hookqueue_event`) WHERE q.event_id = e.id)
FROM `wp_webhook_events` e FORCE INDEX (PRIMARY) WHERE id IN (:ids) AND created_at < :before

-- selectOlderInBurst
SELECT older.id FROM `wp_webhook_queue` retried CROSS JOIN `wp_webhook_queue` older FORCE INDEX (`hookqueue_due`)
WHERE retried.id = :id AND retried.status = 'pending' AND retried.parked = 2
	AND older.status = 'pending' AND older.parked = 2 AND older.destination = retried.destination AND older.id < :id
	AND COALESCE(older.ordering_key, '') = COALESCE(retried.ordering_key, '')

-- selectOldestUnsorted
SELECT COALESCE(url, ''), COALESCE(endpoint_id, 0), url_sum, hookqueue_tenant, id, COALESCE(ordering_key, ''), nonce = 0
		AND (next_attempt_at IS NULL OR next_attempt_at <= CURRENT_TIMESTAMP) FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`)
WHERE status = 'pending' AND parked = 0 AND destination = 0 AND id NOT IN (:aside)
ORDER BY next_attempt_at, id LIMIT :limit

-- selectOrphans
SELECT id FROM (SELECT id FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`)
	WHERE status = 'pending' AND parked = 0 AND destination = :id AND id NOT IN (:aside) LIMIT :limit) free
UNION ALL SELECT id FROM (SELECT id FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`)
	WHERE status = 'pending' AND parked = 1 AND destination = :id AND id NOT IN (:aside) LIMIT :limit) parked
UNION ALL SELECT id FROM (SELECT id FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`)
	WHERE status = 'pending' AND parked = 2 AND destination = :id AND id NOT IN (:aside) LIMIT :limit) debouncing

-- selectOutlines
SELECT id, nonce, COALESCE(url, ''), COALESCE(status, 'pending'), CASE WHEN status = 'failed' OR status = 'completed'
		AND reason IN ('skipped', 'merged') THEN COALESCE(reason, '') ELSE '' END, CASE WHEN attempts > 0 THEN attempts ELSE 0 END,
		1000 * IF(next_attempt_at BETWEEN '1971-01-01' AND '2038-01-01', FLOOR(UNIX_TIMESTAMP(next_attempt_at)),
		UNIX_TIMESTAMP() + TIMESTAMPDIFF(SECOND, NOW(), next_attempt_at)), 1000 * IF(created_at BETWEEN '1971-01-01'
		AND '2038-01-01', FLOOR(UNIX_TIMESTAMP(created_at)), UNIX_TIMESTAMP() + TIMESTAMPDIFF(SECOND, NOW(), created_at)),
		COALESCE(ordering_key, ''), COALESCE(idempotency_key, ''), COALESCE(endpoint_id, 0), COALESCE(event_id, 0),
		COALESCE(event_type, ''), hookqueue_tenant, url_sum, parked = 1, parked = 2, (holder <> 0
		AND lease_until > (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)),
		not_before > (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000), NULL
		FROM `wp_webhook_queue` FORCE INDEX (PRIMARY) WHERE id IN (:ids) ORDER BY id

-- selectParkedLines
SELECT line_key, destination, parked_rows,
	NOT EXISTS (SELECT 1 FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_line`) WHERE ordering_key = line_key
		AND line = lines_with_parked.destination AND parked = 0)
FROM (
	SELECT line_key, destination, COUNT(*) AS parked_rows FROM (
		SELECT COALESCE(ordering_key, '') AS line_key, destination FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`)
		WHERE status = 'pending' AND parked = 1 AND destination > :after ORDER BY destination LIMIT :limit) parked
	GROUP BY line_key, destination) lines_with_parked

-- selectPayloadIfHeld
SELECT CASE WHEN payload = CAST(body AS JSON) THEN CAST(body AS BINARY) ELSE CAST(payload AS BINARY) END
		FROM `wp_webhook_queue` WHERE id = :id AND holder = :holder AND status = 'processing'

-- selectPendingEvents
SELECT id, LENGTH(payload), '' FROM `wp_webhook_events` FORCE INDEX (`hookqueue_event_status`)
WHERE status = 'pending' AND hookqueue_tenant >= :from AND id NOT IN (:aside) AND (ordering_key IS NULL
		OR ordering_key = '' OR (
	(hookqueue_tenant, ordering_key) NOT IN (
		SELECT hookqueue_tenant, COALESCE(ordering_key, '') FROM `wp_webhook_events` FORCE INDEX (`hookqueue_event_status`)
		WHERE status = 'fanning_out')
	AND (hookqueue_tenant, ordering_key) NOT IN (
		SELECT hookqueue_tenant, COALESCE(ordering_key, '') FROM `wp_webhook_events` FORCE INDEX (PRIMARY) WHERE id IN (:aside))))
ORDER BY hookqueue_tenant, id LIMIT :limit

-- selectPlainCredentials
SELECT id, credentials FROM `wp_webhook_endpoints` WHERE credentials NOT LIKE 'sealed:%'

-- selectPlainDefaultSecret
SELECT name, value FROM `wp_webhook_settings` WHERE name = 'signing_secret' AND value NOT LIKE 'sealed:%'

-- selectPlainTenantSecrets
SELECT id, credentials FROM `wp_webhook_tenants` WHERE credentials NOT LIKE 'sealed:%'

-- selectProbeCandidates
SELECT COALESCE(url, ''), COALESCE(endpoint_id, 0), url_sum, hookqueue_tenant, id, destination, CASE
		WHEN attempts > 0 THEN attempts ELSE 0 END, payload_size, ticket, COALESCE(ordering_key <> '', 0), in_broker, nonce,
		COALESCE(event_type, ''), (lease_until <> 0 OR NOT COALESCE(next_attempt_at = planned_at OR next_attempt_at IS NULL
		AND planned_at = '1970-01-01', 0)) FROM (
	SELECT id FROM (SELECT id FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`)
		WHERE status = 'pending' AND parked = 0 AND destination = :destination AND next_attempt_at <= CURRENT_TIMESTAMP
		AND (in_broker = 0 OR next_attempt_at <= NOW() - INTERVAL :overdue_seconds SECOND)
		ORDER BY next_attempt_at DESC, id DESC LIMIT :few) newest
	UNION ALL SELECT id FROM (SELECT id FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`)
		WHERE status = 'pending' AND parked = 0 AND destination = :destination AND next_attempt_at IS NULL
		ORDER BY next_attempt_at DESC, id DESC LIMIT :few) newest_without_a_time
	UNION ALL SELECT id FROM (SELECT id FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`)
		WHERE status = 'pending' AND parked = 0 AND destination = :destination AND ((next_attempt_at IS NULL
		OR next_attempt_at <= CURRENT_TIMESTAMP) AND (in_broker = 0
		OR next_attempt_at <= NOW() - INTERVAL :overdue_seconds SECOND) OR next_attempt_at > CURRENT_TIMESTAMP
		AND COALESCE(next_attempt_at = planned_at OR next_attempt_at IS NULL AND planned_at = '1970-01-01', 0)
		AND not_before BETWEEN 1 AND (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000))
		ORDER BY next_attempt_at, id LIMIT :few) oldest
) chosen CROSS JOIN `wp_webhook_queue` FORCE INDEX (PRIMARY) USING (id) WHERE id NOT IN (:aside)

-- selectProcesses
SELECT id, live_until = 0, host, version, started_ms, settings, concurrency, in_flight, moved_ms, early_retry_ms, set_aside
FROM `wp_webhook_consumers` WHERE live_until + producer_until > (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01',
		UTC_TIMESTAMP(3)) DIV 1000) ORDER BY started_ms

-- selectRowPast
SELECT 1 FROM :table LIMIT 1 OFFSET :rows

-- selectScrubbed
SELECT COUNT(*) FROM `wp_webhook_settings` WHERE name = 'free_space_is_clean'

-- selectSeenTypes
SELECT type, MAX(id) FROM `wp_webhook_events` FORCE INDEX (`hookqueue_event_type`) WHERE (:within = ''
		OR hookqueue_tenant = :within) AND type > :after
GROUP BY type ORDER BY type LIMIT :limit

-- selectServer
SELECT @@hostname, @@port, @@server_id

-- selectSizes
SELECT id, payload_size, COALESCE(ordering_key, '') FROM `wp_webhook_queue` FORCE INDEX (PRIMARY) WHERE id IN (:ids)

-- selectStrays
SELECT id FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`)
WHERE status = 'processing' AND (lease_until = 0 OR holder = 0 AND NOT COALESCE(next_attempt_at = planned_at
		OR next_attempt_at IS NULL AND planned_at = '1970-01-01', 0)) AND id NOT IN (:aside) LIMIT :limit

-- selectSubscribers
SELECT id, url, event_types, `filter`, rules, tenant FROM `wp_webhook_endpoints` ORDER BY id

-- selectSubscribersVersion
SELECT COALESCE((SELECT value FROM `wp_webhook_settings` WHERE name = 'endpoints_version'), ''),
		COALESCE((SELECT MAX(id) FROM `wp_webhook_endpoints`), 0)

-- selectTallies
SELECT minute_ms, delivered, failed FROM `wp_webhook_stats` WHERE minute_ms >= :since ORDER BY minute_ms

-- selectTenants
SELECT id, name, allow_networks, max_endpoints, publish_rate, credentials, created_ms FROM `wp_webhook_tenants`
		WHERE id IN (:ids)

-- selectTenantsAfter
SELECT id, name, allow_networks, max_endpoints, publish_rate, credentials, created_ms FROM `wp_webhook_tenants`
		WHERE id > :after AND (:within = '' OR id = :within) ORDER BY id LIMIT :limit

-- selectTooOld
SELECT id FROM `wp_webhook_queue` FORCE INDEX (PRIMARY) WHERE id < :before AND (COALESCE(status, 'pending') IN ('pending',
		'processing') AND CASE WHEN next_attempt_at > '1971-01-01' THEN next_attempt_at
		WHEN created_at > '1971-01-01' THEN created_at END < NOW() - INTERVAL :age_seconds SECOND AND NOT (holder <> 0
		AND lease_until > (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000))) ORDER BY id DESC LIMIT :limit

-- selectURLRefusal
SELECT value FROM `wp_webhook_settings` WHERE name = 'url_refusal'

-- selectURLs
SELECT COALESCE(url, '') FROM `wp_webhook_queue` FORCE INDEX (PRIMARY) WHERE id IN (:ids)

-- selectUnclaimed
SELECT COALESCE(url, ''), COALESCE(endpoint_id, 0), url_sum, hookqueue_tenant, id, destination, CASE
		WHEN attempts > 0 THEN attempts ELSE 0 END, payload_size, ticket, COALESCE(ordering_key <> '', 0), in_broker, nonce,
		COALESCE(event_type, ''), 0 FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`)
WHERE status = 'processing' AND holder = 0 AND lease_until BETWEEN 1 AND (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01',
		UTC_TIMESTAMP(3)) DIV 1000) AND id NOT IN (:aside) LIMIT :limit

-- selectUnmoved
SELECT (SELECT 1000 * IF(created_at BETWEEN '1971-01-01' AND '2038-01-01', FLOOR(UNIX_TIMESTAMP(created_at)),
		UNIX_TIMESTAMP() + TIMESTAMPDIFF(SECOND, NOW(), created_at)) FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`)
		WHERE status = 'pending' AND parked = 0 AND destination = 0 LIMIT 1)
UNION ALL SELECT (SELECT 1000 * IF(created_at BETWEEN '1971-01-01' AND '2038-01-01', FLOOR(UNIX_TIMESTAMP(created_at)),
		UNIX_TIMESTAMP() + TIMESTAMPDIFF(SECOND, NOW(), created_at))
		FROM `wp_webhook_events` FORCE INDEX (`hookqueue_event_status`) WHERE status IN ('pending', 'fanning_out') LIMIT 1)
UNION ALL SELECT MIN(due_since) FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`) WHERE status = 'processing'
		AND holder = 0

-- selectUnoffered
SELECT COALESCE(url, ''), COALESCE(endpoint_id, 0), url_sum, hookqueue_tenant, id, destination, CASE
		WHEN attempts > 0 THEN attempts ELSE 0 END, payload_size, ticket, COALESCE(ordering_key <> '', 0), in_broker, nonce,
		COALESCE(event_type, ''), 0 FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`)
WHERE status = 'pending' AND parked = 0 AND destination IN (:destinations) AND (next_attempt_at IS NULL
		OR next_attempt_at <= CURRENT_TIMESTAMP) AND ticket = 0 AND NOT (lease_until <> 0
		OR NOT COALESCE(next_attempt_at = planned_at OR next_attempt_at IS NULL AND planned_at = '1970-01-01', 0))
	AND id NOT IN (:aside)
LIMIT :limit

-- selectUnsent
SELECT id, COALESCE(url, ''), 1000 * IF(CASE WHEN next_attempt_at > '1971-01-01' THEN next_attempt_at
		WHEN created_at > '1971-01-01' THEN created_at END BETWEEN '1971-01-01' AND '2038-01-01', FLOOR(UNIX_TIMESTAMP(CASE
		WHEN next_attempt_at > '1971-01-01' THEN next_attempt_at WHEN created_at > '1971-01-01' THEN created_at END)),
		UNIX_TIMESTAMP() + TIMESTAMPDIFF(SECOND, NOW(), CASE WHEN next_attempt_at > '1971-01-01' THEN next_attempt_at
		WHEN created_at > '1971-01-01' THEN created_at END)), COALESCE(:age_seconds > 0 AND (COALESCE(status,
		'pending') IN ('pending', 'processing') AND CASE WHEN next_attempt_at > '1971-01-01' THEN next_attempt_at
		WHEN created_at > '1971-01-01' THEN created_at END < NOW() - INTERVAL :age_seconds SECOND AND NOT (holder <> 0
		AND lease_until > (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000))), 0)
FROM (SELECT id, :url AS url, :status AS status, :next_attempt_at AS next_attempt_at, :created_at AS created_at,
	:holder AS holder, :lease_until AS lease_until FROM `wp_webhook_queue`) adopted
WHERE id > :after AND COALESCE(status, 'pending') IN ('pending', 'processing') ORDER BY id LIMIT :limit

-- selectVisits
SELECT id, visit_at FROM `wp_webhook_destinations` FORCE INDEX (`hookqueue_visit`) WHERE visit_at BETWEEN 1
		AND (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) AND id NOT IN (:aside)
ORDER BY visit_at LIMIT 100

-- selectWaiting
SELECT COALESCE(url, ''), COALESCE(endpoint_id, 0), url_sum, hookqueue_tenant, id, destination, CASE
		WHEN attempts > 0 THEN attempts ELSE 0 END, payload_size, ticket, COALESCE(ordering_key <> '', 0), in_broker, nonce,
		COALESCE(event_type, ''), (lease_until <> 0 OR NOT COALESCE(next_attempt_at = planned_at OR next_attempt_at IS NULL
		AND planned_at = '1970-01-01', 0)) OR (line <> 0) <> COALESCE(ordering_key <> '', 0),
	COALESCE(ordering_key, ''), line, parked = 1, (next_attempt_at IS NULL OR next_attempt_at <= CURRENT_TIMESTAMP), due_since
FROM `wp_webhook_queue` FORCE INDEX (PRIMARY) WHERE id IN (:ids) AND status = 'pending' AND destination <> 0
		AND id NOT IN (:aside)

-- selectWaitingAfter
SELECT destination, (next_attempt_at IS NULL OR next_attempt_at <= CURRENT_TIMESTAMP),
	CASE WHEN (next_attempt_at IS NULL OR next_attempt_at <= CURRENT_TIMESTAMP) THEN (
		SELECT CASE WHEN attempts > 0 AND next_attempt_at <= CURRENT_TIMESTAMP THEN 1000 * IF(next_attempt_at BETWEEN '1971-01-01' AND
		'2038-01-01', FLOOR(UNIX_TIMESTAMP(next_attempt_at)), UNIX_TIMESTAMP() + TIMESTAMPDIFF(SECOND, NOW(), next_attempt_at))
		ELSE due_since END
		FROM `wp_webhook_queue` same WHERE same.id = waiting.id) END,
	CASE WHEN (next_attempt_at IS NULL OR next_attempt_at <= CURRENT_TIMESTAMP) AND ((SELECT e.status
		FROM `wp_webhook_endpoints` e WHERE e.id = destination) <> 'active'
		OR (SELECT down_since FROM `wp_webhook_destinations` d WHERE d.id = destination) <> 0) THEN 1 ELSE 0 END,
	CASE WHEN (next_attempt_at IS NULL OR next_attempt_at <= CURRENT_TIMESTAMP) THEN (SELECT hookqueue_tenant
		FROM `wp_webhook_queue` same WHERE same.id = waiting.id) ELSE '' END
FROM `wp_webhook_queue` waiting FORCE INDEX (`hookqueue_due`) WHERE status = 'pending' AND parked = 0
		AND destination > :after
ORDER BY destination, next_attempt_at LIMIT :limit

-- selectWebhook
SELECT id, nonce, COALESCE(url, ''), COALESCE(status, 'pending'), CASE WHEN status = 'failed' OR status = 'completed'
		AND reason IN ('skipped', 'merged') THEN COALESCE(reason, '') ELSE '' END, CASE WHEN attempts > 0 THEN attempts ELSE 0 END,
		1000 * IF(next_attempt_at BETWEEN '1971-01-01' AND '2038-01-01', FLOOR(UNIX_TIMESTAMP(next_attempt_at)),
		UNIX_TIMESTAMP() + TIMESTAMPDIFF(SECOND, NOW(), next_attempt_at)), 1000 * IF(created_at BETWEEN '1971-01-01'
		AND '2038-01-01', FLOOR(UNIX_TIMESTAMP(created_at)), UNIX_TIMESTAMP() + TIMESTAMPDIFF(SECOND, NOW(), created_at)),
		COALESCE(ordering_key, ''), COALESCE(idempotency_key, ''), COALESCE(endpoint_id, 0), COALESCE(event_id, 0),
		COALESCE(event_type, ''), hookqueue_tenant, url_sum, parked = 1, parked = 2, (holder <> 0
		AND lease_until > (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)),
		not_before > (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000), CASE
		WHEN payload = CAST(body AS JSON) THEN CAST(body AS BINARY) ELSE CAST(payload AS BINARY) END FROM `wp_webhook_queue`
		WHERE id = :id

-- selectWebhooks
SELECT id, nonce, COALESCE(url, ''), COALESCE(status, 'pending'), CASE WHEN status = 'failed' OR status = 'completed'
		AND reason IN ('skipped', 'merged') THEN COALESCE(reason, '') ELSE '' END, CASE WHEN attempts > 0 THEN attempts ELSE 0 END,
		1000 * IF(next_attempt_at BETWEEN '1971-01-01' AND '2038-01-01', FLOOR(UNIX_TIMESTAMP(next_attempt_at)),
		UNIX_TIMESTAMP() + TIMESTAMPDIFF(SECOND, NOW(), next_attempt_at)), 1000 * IF(created_at BETWEEN '1971-01-01'
		AND '2038-01-01', FLOOR(UNIX_TIMESTAMP(created_at)), UNIX_TIMESTAMP() + TIMESTAMPDIFF(SECOND, NOW(), created_at)),
		COALESCE(ordering_key, ''), COALESCE(idempotency_key, ''), COALESCE(endpoint_id, 0), COALESCE(event_id, 0),
		COALESCE(event_type, ''), hookqueue_tenant, url_sum, parked = 1, parked = 2, (holder <> 0
		AND lease_until > (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)),
		not_before > (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000), SUBSTR(CASE
		WHEN payload = CAST(body AS JSON) THEN CAST(body AS BINARY) ELSE CAST(payload AS BINARY) END, 1, 32769)
		FROM `wp_webhook_queue` FORCE INDEX (PRIMARY) WHERE id IN (:ids) ORDER BY created_at DESC, id DESC

-- selectWebhooksByKeys
SELECT id, COALESCE(status, 'pending'), fingerprint, hookqueue_tenant, idempotency_key
		FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_key`)
WHERE idempotency_key IN (:keys) AND hookqueue_tenant = :tenant

-- selectWebhooksOfEvent
SELECT id, nonce, COALESCE(url, ''), COALESCE(status, 'pending'), CASE WHEN status = 'failed' OR status = 'completed'
		AND reason IN ('skipped', 'merged') THEN COALESCE(reason, '') ELSE '' END, CASE WHEN attempts > 0 THEN attempts ELSE 0 END,
		1000 * IF(next_attempt_at BETWEEN '1971-01-01' AND '2038-01-01', FLOOR(UNIX_TIMESTAMP(next_attempt_at)),
		UNIX_TIMESTAMP() + TIMESTAMPDIFF(SECOND, NOW(), next_attempt_at)), 1000 * IF(created_at BETWEEN '1971-01-01'
		AND '2038-01-01', FLOOR(UNIX_TIMESTAMP(created_at)), UNIX_TIMESTAMP() + TIMESTAMPDIFF(SECOND, NOW(), created_at)),
		COALESCE(ordering_key, ''), COALESCE(idempotency_key, ''), COALESCE(endpoint_id, 0), COALESCE(event_id, 0),
		COALESCE(event_type, ''), hookqueue_tenant, url_sum, parked = 1, parked = 2, (holder <> 0
		AND lease_until > (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)),
		not_before > (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000), SUBSTR(CASE
		WHEN payload = CAST(body AS JSON) THEN CAST(body AS BINARY) ELSE CAST(payload AS BINARY) END, 1, 32769)
		FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_event`) WHERE event_id = :id ORDER BY id

-- selectWebhooksOfTenant
SELECT id FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_tenant`) WHERE hookqueue_tenant = :tenant LIMIT :limit

-- selectWholeLines
SELECT ordering_key, line, id, parked, COALESCE(status IN ('pending', 'processing'), 0), (holder <> 0
		AND lease_until > (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000))
		FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_line`)
WHERE ordering_key IN (:keys) AND line >= 0 LIMIT :limit

-- selectWithTickets
SELECT id FROM `wp_webhook_queue` FORCE INDEX (PRIMARY) WHERE id IN (:ids) AND ticket = :fence + id

-- selectWork
SELECT
	EXISTS (SELECT 1 FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`) WHERE status = 'pending' AND parked = 0
		AND destination = 0),
	EXISTS (SELECT 1 FROM `wp_webhook_events` FORCE INDEX (`hookqueue_event_status`) WHERE status IN ('pending',
		'fanning_out')),
	EXISTS (SELECT 1 FROM `wp_webhook_destinations` FORCE INDEX (`hookqueue_visit`) WHERE visit_at BETWEEN 1
		AND (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)),
	(SELECT COUNT(*) = :few OR COALESCE(MAX((next_attempt_at IS NULL OR next_attempt_at <= CURRENT_TIMESTAMP)), 0) FROM (
		SELECT next_attempt_at FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`) WHERE status = 'pending'
		AND parked = 2 LIMIT :few) debouncing),
	(SELECT COUNT(*) = :few OR COALESCE(MAX((next_attempt_at IS NULL OR next_attempt_at <= CURRENT_TIMESTAMP)), 0) FROM (
		SELECT next_attempt_at FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`) WHERE status = 'pending' AND parked = 0
		AND destination > 0 LIMIT :few) waiting),
	EXISTS (SELECT 1 FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`) WHERE status IS NULL OR status = ''),
	EXISTS (SELECT 1 FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`) WHERE status IN ('completed', 'failed')
		AND parked > 0)
		OR EXISTS (SELECT 1 FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`) WHERE status IN ('completed', 'failed')
		AND parked = 0 AND destination > 0),
	EXISTS (SELECT 1 FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`) WHERE status = 'processing'),
	EXISTS (SELECT 1 FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`) WHERE status = 'pending' AND parked = 1),
	EXISTS (SELECT 1 FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`) WHERE status = 'pending'),
	COALESCE((SELECT value FROM `wp_webhook_settings` WHERE name = 'incidents_version'), '')

-- selectWritingServer
SELECT @@hostname, @@port, @@server_id FROM DUAL FOR UPDATE

-- setEventStatus
UPDATE `wp_webhook_events` FORCE INDEX (PRIMARY) SET status = :status, reason = :reason,
		hookqueue_last_endpoint = :last_endpoint WHERE id IN (:ids)

-- setHealth
UPDATE `wp_webhook_destinations` SET down_since = :down_since, failing_since = :failing_since, strikes = :strikes,
		setbacks = :setbacks,
	last_error = :last_error, streak_since = :streak_since, failed_ms = :failed_ms, name = COALESCE(name, :name),
	visit_at = CASE WHEN :opens THEN (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01',
		UTC_TIMESTAMP(3)) DIV 1000) + :probe_interval WHEN :closes THEN (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01',
		UTC_TIMESTAMP(3)) DIV 1000) ELSE visit_at END,
	probe_id = CASE WHEN :opens THEN 0 ELSE probe_id END
WHERE id = :id

-- setIncidentsVersion
INSERT INTO `wp_webhook_settings` (name, value) VALUES ('incidents_version', :token) ON DUPLICATE KEY UPDATE value = :token

-- setSubscribersVersion
INSERT INTO `wp_webhook_settings` (name, value) VALUES ('endpoints_version', :token) ON DUPLICATE KEY UPDATE value = :token

-- showGalera
SHOW VARIABLES LIKE 'wsrep_on'

-- skip
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET status = 'completed', reason = :reason, next_attempt_at = NULL,
	destination = 0, line = -ABS(line), parked = 0, ticket = 0, holder = 0, lease_until = 0
WHERE id IN (:ids)

-- sortIfUnsorted
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET
	destination = CASE :destinations END,
	line = CASE WHEN COALESCE(ordering_key <> '', 0) THEN CASE :destinations END ELSE 0 END,
	parked = COALESCE(ordering_key <> '', 0),
	nonce = CASE WHEN nonce = 0 THEN :nonce ELSE nonce END,
	due_since = CASE WHEN next_attempt_at > CURRENT_TIMESTAMP THEN COALESCE(1000 * IF(next_attempt_at BETWEEN '1971-01-01'
		AND '2038-01-01', FLOOR(UNIX_TIMESTAMP(next_attempt_at)), UNIX_TIMESTAMP() + TIMESTAMPDIFF(SECOND, NOW(), next_attempt_at)),
		0) ELSE (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) END,
	planned_at = CASE WHEN next_attempt_at <= '1971-01-01' THEN CURRENT_TIMESTAMP ELSE COALESCE(next_attempt_at,
		'1970-01-01') END,
	next_attempt_at = CASE WHEN next_attempt_at <= '1971-01-01' THEN CURRENT_TIMESTAMP ELSE next_attempt_at END,
	payload_size = COALESCE(OCTET_LENGTH(payload), 0),
	reason = NULL, not_before = 0, resume_at = 0, ticket = 0, holder = 0, lease_until = 0, in_broker = 0
WHERE id IN (:ids) AND status = 'pending' AND destination = 0

-- sumLargeProcessing
SELECT destination, SUM(payload_size) FROM `wp_webhook_queue` FORCE INDEX (`hookqueue_due`)
WHERE status = 'processing' AND parked = 0 AND id NOT IN (:aside) AND payload_size > :small GROUP BY destination

-- touchIfLate
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET holder = holder WHERE id IN (:ids)
		AND lease_until <= (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + :left

-- unparkIfParked
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET parked = 0 WHERE id IN (:ids) AND parked = 1 AND status IN ('pending',
		'processing')

-- unsortIfNullStatus
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET status = 'pending',
	destination = 0, line = 0, parked = 0, ticket = 0, holder = 0, lease_until = 0, in_broker = 0
WHERE id IN (:ids) AND status IS NULL

-- unsortIfPending
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET destination = 0, line = 0, parked = 0, ticket = 0, holder = 0,
		lease_until = 0, in_broker = 0
WHERE id IN (:ids) AND status = 'pending'

-- unsortIfStray
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET status = 'pending',
	destination = 0, line = 0, parked = 0, ticket = 0, holder = 0, lease_until = 0, in_broker = 0
WHERE id IN (:ids) AND status = 'processing' AND (lease_until = 0 OR holder = 0
		AND NOT COALESCE(next_attempt_at = planned_at OR next_attempt_at IS NULL AND planned_at = '1970-01-01', 0))

-- updateEndpoint
UPDATE `wp_webhook_endpoints` SET name = :name, url = :url, description = :description, event_types = :event_types,
	`filter` = :filter, rules = :rules, credentials = :credentials, max_concurrency = :max_concurrency,
		rate_limit = :rate_limit,
	version = version + 1, next_slot_us = CASE WHEN :same_rate THEN next_slot_us ELSE 0 END
WHERE id = :id

-- updateProcess
UPDATE `wp_webhook_consumers` SET in_flight = :in_flight, moved_ms = :moved_ms, early_retry_ms = :early_retry_ms,
		set_aside = :set_aside,
	live_until = CASE WHEN :producer THEN 0 ELSE (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01',
		UTC_TIMESTAMP(3)) DIV 1000) + :within END,
	producer_until = CASE WHEN :producer THEN (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01',
		UTC_TIMESTAMP(3)) DIV 1000) + :within ELSE 0 END
WHERE id = :id

-- updateTenant
UPDATE `wp_webhook_tenants` SET next_slot_us = CASE WHEN publish_rate = :publish_rate THEN next_slot_us ELSE 0 END,
	name = :name, allow_networks = :allow_networks, max_endpoints = :max_endpoints, publish_rate = :publish_rate,
	credentials = :credentials
WHERE id = :id

-- waitAsAsked
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET status = 'pending',
	planned_at = CASE WHEN resume_at > (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01',
		UTC_TIMESTAMP(3)) DIV 1000) + :asked THEN IF((resume_at) < 2145916800000, FROM_UNIXTIME((resume_at + 999) DIV 1000),
		NOW() + INTERVAL ((resume_at + 999) DIV 1000 - UNIX_TIMESTAMP()) SECOND) ELSE IF(((TIMESTAMPDIFF(MICROSECOND,
		DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + :asked) < 2145916800000, FROM_UNIXTIME(((TIMESTAMPDIFF(MICROSECOND,
		DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + :asked + 999) DIV 1000), NOW() + INTERVAL (((TIMESTAMPDIFF(MICROSECOND,
		DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + :asked + 999) DIV 1000 - UNIX_TIMESTAMP()) SECOND) END,
	next_attempt_at = CASE WHEN resume_at > (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01',
		UTC_TIMESTAMP(3)) DIV 1000) + :asked THEN IF((resume_at) < 2145916800000, FROM_UNIXTIME((resume_at + 999) DIV 1000),
		NOW() + INTERVAL ((resume_at + 999) DIV 1000 - UNIX_TIMESTAMP()) SECOND) ELSE IF(((TIMESTAMPDIFF(MICROSECOND,
		DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + :asked) < 2145916800000, FROM_UNIXTIME(((TIMESTAMPDIFF(MICROSECOND,
		DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + :asked + 999) DIV 1000), NOW() + INTERVAL (((TIMESTAMPDIFF(MICROSECOND,
		DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + :asked + 999) DIV 1000 - UNIX_TIMESTAMP()) SECOND) END,
	not_before = (TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + :asked, resume_at = 0, ticket = 0,
		holder = 0, lease_until = 0
WHERE id IN (:ids)

-- webhookValues
(:payload, body, :size, :url, :url_sum, :headers, :endpoint_id, :event_id, :event_type, :tenant,
	:idempotency_key, :fingerprint, :nonce, :destination, :ordering_key, :line, :parked, :trace, :state :filled_values)

-- withdrawIfOffered
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET ticket = 0, in_broker = 0 WHERE id IN (:ids) AND status = 'pending'
		AND (next_attempt_at IS NULL OR next_attempt_at <= CURRENT_TIMESTAMP) AND ticket <> 0

-- withdrawIfUnclaimed
UPDATE `wp_webhook_queue` FORCE INDEX (PRIMARY) SET status = 'pending', ticket = 0, lease_until = 0, in_broker = 0
WHERE id IN (:ids) AND status IN ('pending', 'processing') AND holder = 0 AND ticket IN (:tickets)

-- writeNothingToAttempts
UPDATE `wp_webhook_attempts` SET nonce = 0 WHERE 1 = 0

-- writeNothingToEvents
UPDATE `wp_webhook_events` SET nonce = 0 WHERE 1 = 0

-- writeNothingToQueue
UPDATE `wp_webhook_queue` SET nonce = 0 WHERE 1 = 0
