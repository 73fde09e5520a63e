package adapter

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// A hookNote is what one run of the hook leaves for the session's next, in the
// user's cache folder. Claude Code has no way to pass anything between events.
type hookNote struct {
	// Focus holds the instructions of the compaction under way.
	Focus string `json:"focus,omitempty"`
	// Owed reports a compaction that could not be given its checkpoint yet.
	Owed bool `json:"owed,omitempty"`
}

func notePath(log string) (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "continuum", fmt.Sprintf("hook-%.12x.json", sha256.Sum256([]byte(log)))), err
}

// leave saves the note for the session that writes log, unless it says nothing.
func (n hookNote) leave(log string) error {
	if n == (hookNote{}) {
		return nil
	}
	path, err := notePath(log)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	encoded, _ := json.Marshal(n) // a string and a flag always encode
	return os.WriteFile(path, encoded, 0o600)
}

// takeNote returns the session's note and removes it. One that cannot be read is none.
func takeNote(log string) (n hookNote) {
	path, err := notePath(log)
	if err != nil {
		return n
	}
	if data, err := os.ReadFile(path); err == nil {
		_ = os.Remove(path)
		_ = json.Unmarshal(data, &n)
	}
	return n
}
