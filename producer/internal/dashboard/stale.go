package dashboard

import (
	"fmt"
	"hash/crc32"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
)

// snapshot is a form's fields as they are stored.
// The form carries their checksums, so that saving can say which of them somebody else has changed.
type snapshot map[string]string

// change is a field that is not as the form had it.
type change struct {
	Field phrase
	Now   string
}

// staleForm is the refusal of a form that was opened before another edit. It has no changes if only a secret differs.
type staleForm struct {
	Changes []change
	Again   string // the address of a fresh form
}

// checksum is empty for an empty value, which a form therefore need not carry.
func checksum(value string) string {
	if value == "" {
		return ""
	}
	return fmt.Sprint(crc32.ChecksumIEEE([]byte(value)))
}

func (s snapshot) checksums() string {
	checksums := url.Values{}
	for field, value := range s {
		if value != "" {
			checksums.Set(field, checksum(value))
		}
	}
	return checksums.Encode()
}

func (s snapshot) changedSince(checksums string) (changes []change) {
	seen, _ := url.ParseQuery(checksums)
	for _, field := range slices.Sorted(maps.Keys(s)) {
		if seen.Get(field) != checksum(s[field]) {
			changes = append(changes, change{fieldName(field), s[field]})
		}
	}
	return changes
}

// staleForm is nil unless what is stored has changed since the form was opened.
func (v *visit) staleForm(stored snapshot, again string) *staleForm {
	changes := stored.changedSince(v.field("seen"))
	if !v.r.PostForm.Has("seen") || len(changes) == 0 {
		return nil
	}
	v.status = http.StatusConflict
	return &staleForm{changes, again}
}

// version is the one that the page showed. It is nil if the form gives none.
func (v *visit) version() *int64 {
	version, err := strconv.ParseInt(v.field("version"), 10, 64)
	if err != nil {
		return nil
	}
	return &version
}
