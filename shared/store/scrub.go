package store

import (
	"context"
	"errors"
	"strings"
)

// ErrStillInLog means that the embedded store's log file may hold what was just erased.
var ErrStillInLog = errors.New("the embedded store's log file may still hold the erased data, because a long read is using it")

// We overwrite what we delete in the embedded store. The first release did not, so its file has old rows in its free space.
var (
	selectScrubbed = define("selectScrubbed", `SELECT COUNT(*) FROM {settings} WHERE name = 'free_space_is_clean'`)
	noteScrubbed   = define("noteScrubbed", `{insert_ignore} INTO {settings} (name, value) VALUES ('free_space_is_clean', '1')`)
)

// Scrub leaves no copy of an erased row in the embedded store's files.
func (s *Store) Scrub(ctx context.Context) error {
	if s.cfg.MySQL != nil {
		return nil
	}
	clean, err := one(ctx, s, s.reader, scalar[bool], s.bind(selectScrubbed, nil))
	if err == nil && !clean {
		err = s.rewriteFile(context.WithoutCancel(ctx)) // Cut short, it would start again each time.
	}
	if err != nil {
		return err
	}
	firstOfThree := func(busy *bool) []any { return []any{busy, new(int), new(int)} }
	busy, err := one(ctx, s, s.writer, firstOfThree, s.compose("PRAGMA wal_checkpoint(TRUNCATE)"))
	if err == nil && busy {
		return ErrStillInLog
	}
	return err
}

// rewriteFile makes its copy in the data folder, since that may not fit into memory, and no other folder may be writable.
func (s *Store) rewriteFile(ctx context.Context) error {
	folder := strings.ReplaceAll(s.cfg.DataDir, "'", "''")
	vacuum := "PRAGMA temp_store = FILE; PRAGMA temp_store_directory = '" + folder + "'; VACUUM; PRAGMA temp_store = MEMORY"
	_, err := s.exec(ctx, query{text: vacuum})
	if err == nil {
		_, err = s.exec(ctx, s.bind(noteScrubbed, nil))
	}
	return err
}
