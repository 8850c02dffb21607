package webhook

import (
	"hash/crc32"
)

// Route is the part of a row that says where it goes.
type Route struct {
	Tenant     string
	URL        string
	EndpointID int64
	URLSum     int64 // of the URL as copied from the endpoint; a row whose URL was changed since goes its own way
}

// RouteTo is the route of a row that follows an endpoint.
func RouteTo(e Endpoint) Route {
	return Route{Tenant: e.Tenant, URL: e.URL, EndpointID: e.ID, URLSum: urlSum(e.URL)}
}

// Resolve says where the row goes as it now stands.
func (r Route) Resolve() (Target, DestinationID, error) {
	target, err := ParseTarget(r.URL)
	switch {
	case r.URL == CanaryURL:
		return Target{}, CanaryDestination, nil
	case r.URL == "" && r.EndpointID > 0 && r.EndpointID < bare:
		return Target{}, DestinationID(r.EndpointID), nil // SQL named only the endpoint. The claim fills in its URL.
	case err != nil:
		return Target{}, 0, err
	case r.EndpointID > 0 && r.URLSum == urlSum(r.URL):
		return target, DestinationID(r.EndpointID), nil
	default:
		return target, target.Destination(r.Tenant), nil
	}
}

func urlSum(url string) int64 { return int64(crc32.ChecksumIEEE([]byte(url))) }
