package wire

// EndpointFile is the endpoints as they should be. A setting that one of them leaves out gets its default.
type EndpointFile struct {
	Endpoints []Item[NewEndpoint] `json:"endpoints" nullable:"false" maxItems:"1000" doc:"Each needs a name. Apply finds the existing endpoint by it."`
	Tenant    string              `json:"tenant,omitempty" doc:"The tenant that owns these endpoints. By default, the one that they name, or none."`
	Prune     bool                `json:"prune,omitempty" doc:"Delete the named endpoints that are not in the list."`
	DryRun    bool                `json:"dry_run,omitempty" doc:"Change nothing."`
}

// Action is what applying a file does to one endpoint.
type Action string

// The actions.
const (
	Create Action = "create"
	Update Action = "update"
	Delete Action = "delete"
)

// Applied is the difference between a file and the endpoints as they were.
type Applied struct {
	Changes   []EndpointChange `json:"changes" nullable:"false"`
	Unchanged int              `json:"unchanged"`
}

// EndpointChange is one endpoint's part of that.
type EndpointChange struct {
	Action Action        `json:"action" enum:"create,update,delete"`
	Name   string        `json:"name"`
	ID     int64         `json:"id,omitempty" doc:"Absent for an endpoint that a dry run would create."`
	Fields []FieldChange `json:"fields" nullable:"false"`
}

// FieldChange has its secrets masked, so its two sides can look the same.
type FieldChange struct {
	Field string `json:"field"`
	From  any    `json:"from,omitempty" doc:"Absent if the value is the default."`
	To    any    `json:"to,omitempty" doc:"Absent if the value is the default."`
}

// Declared is those of an endpoint's settings that differ from their defaults, by their names in the API.
type Declared map[string]any

// Export is the named endpoints, with their secrets masked. Applying it changes nothing.
type Export struct {
	Tenant    string     `json:"tenant,omitempty"`
	Endpoints []Declared `json:"endpoints" nullable:"false"`
	Unnamed   []int64    `json:"unnamed" nullable:"false" doc:"The ids of the endpoints that were not exported, because they have no name."`
}
