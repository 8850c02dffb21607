package store

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/hookqueue/hookqueue/shared/config"
)

// OpenExisting is Open for those who only look: it makes no embedded store where there is none.
func OpenExisting(cfg config.Config) (*Store, error) {
	if cfg.MySQL == nil {
		if _, err := os.Stat(filepath.Join(cfg.DataDir, "hookqueue.db")); err != nil {
			return nil, fmt.Errorf("no embedded store (%w); `hookqueue serve` makes one, or set HOOKQUEUE_DATA_DIR or HOOKQUEUE_DATABASE_URL as the engine has it", err)
		}
	}
	return Open(cfg)
}
