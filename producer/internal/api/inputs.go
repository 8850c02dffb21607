package api

// ByID is the input of a route about one thing.
type ByID struct {
	ID int64 `path:"id"`
}

// PageSize is the part of a query that says how many items a page has.
type PageSize struct {
	Limit int `query:"limit" default:"50" minimum:"1" maximum:"200"`
}

// Narrowing is the part of a query that holds a list to one tenant. register applies it to the caller.
type Narrowing struct {
	Tenant string `query:"tenant" doc:"Show only what belongs to this tenant. A tenant's key does not need it."`
}

func (n *Narrowing) tenant() string { return n.Tenant }

// Paging is the part of a query that chooses a page.
type Paging struct {
	PageSize
	Cursor string `query:"cursor" doc:"The next_cursor of the previous answer."`
}

// listing is the query of a list that has no filter but the tenant.
type listing struct {
	Narrowing
	Paging
}

// sentFor is a body about one thing.
type sentFor[T any] struct {
	ByID
	sent[T]
}
