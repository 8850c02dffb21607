package webhook

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAFiltersOperators(t *testing.T) {
	payload := Decode([]byte(`{"total": "149.90", "id": 9007199254740993, "type": "product", "tags": ["sale", "new"], "note": null,
		"date": "2030-01-31", "$ref": 1, "items": [{"qty": 1}, {"qty": 5}]}`))
	for filter, passes := range map[string]bool{
		`{"total": {"$gte": 100, "$lt": 150}}`: true, `{"total": {"$gt": 149.9}}`: false, `{"total": {"$lte": "1000"}}`: true,
		`{"id": {"$gt": 9007199254740992}}`: true, `{"type": {"$gt": 0}}`: false, `{"date": {"$gte": "2030-01-01"}}`: true,
		`{"absent": {"$lt": 1}}`: false, `{"items": [{"qty": {"$gt": 4}}]}`: true, `{"items": [{"qty": {"$gt": 5}}]}`: false,

		`{"type": {"$in": ["post", "product"]}}`: true, `{"type": {"$in": []}}`: false, `{"tags": {"$in": ["old", "new"]}}`: true,
		`{"type": {"$startsWith": "pro", "$endsWith": "uct"}}`: true, `{"id": {"$startsWith": "9"}}`: false,

		`{"note": {"$exists": true}}`: true, `{"absent": {"$exists": false}}`: true, `{"absent": {"deep": {"$exists": false}}}`: true,
		`{"absent": {"$exists": true}}`: false, `{"absent": null}`: false, `{"absent": {}}`: false, `{"type": {"a": 1}}`: false,

		`{"$or": [{"type": "post"}, {"type": "product"}]}`: true, `{"$or": [{"type": "post"}]}`: false,
		`{"$and": [{"tags": ["sale"]}, {"type": "post"}]}`: false, `{"$not": {"type": "post"}, "note": null}`: true,
		`{"type": {"$not": "product"}}`: false, `{"absent": {"$not": 1}}`: true, `{"type": {"$not": {"$in": ["post"]}}}`: true,

		`{"$ref": 1}`: true, `{"$regex": "."}`: false,
	} {
		parsed, err := ParseFilter([]byte(filter))
		require.NoError(t, err, filter)
		require.Equal(t, passes, parsed.Matches(payload), filter)
	}
}

func TestAWrongOperandIsRefusedButOneThatWasStoredKeepsItsMeaning(t *testing.T) {
	for filter, cause := range map[string]string{
		`{"a": {"$in": "x"}}`: "$in, which needs a list", `{"$or": {"a": 1}}`: "$or, which needs a list", `{"a": {"$gt": null}}`: "a number",
		`{"$or": [{"data.id": 1}]}`: "nest it", `{"a": [{"$exists": 1}]}`: "true or false",
		`{"a": {"$in": [{"$not": {"$in": [1]}}]}}`: "$in inside another $in",
	} {
		_, err := ParseFilter([]byte(filter))
		require.ErrorContains(t, err, cause, filter)
	}
	require.True(t, Filter{"$in": "x"}.Matches(Decode([]byte(`{"$in": "x"}`))))
}
