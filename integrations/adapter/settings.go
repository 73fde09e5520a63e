package adapter

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"

	"github.com/structural-compression/continuum/pipeline"
	"github.com/structural-compression/continuum/pipeline/recall"
)

// settings returns the host's defaults, overlaid by the request's configuration.
func (req *request) settings() (pipeline.Config, error) {
	cfg := pipeline.DefaultConfig()
	if req.Host == harness {
		cfg.Mode = pipeline.ModeExtract
	}
	cfg.RecallName = recall.ToolName

	// Two keys are the script's own, since it needs them to start the binary.
	keys := maps.Clone(req.Config)
	var binary string
	if value, ok := keys["binary"]; ok && (json.Unmarshal(value, &binary) != nil || binary == "") {
		return cfg, &pipeline.ConfigError{Key: "binary", Cause: "want a path"}
	}
	var timeout int
	if value, ok := keys["timeoutMs"]; ok && (json.Unmarshal(value, &timeout) != nil || timeout < 1 || timeout > math.MaxInt32) {
		return cfg, &pipeline.ConfigError{Key: "timeoutMs", Cause: "want a whole number from 1 to 2147483647"}
	}
	delete(keys, "binary")
	delete(keys, "timeoutMs")

	object, err := json.Marshal(keys)
	if err != nil {
		return cfg, err
	}
	if err := cfg.Overlay(object); err != nil {
		return cfg, err
	}
	if req.Host == pi {
		cfg.MaxRetainedImages = 0 // its summaries are text
		if cfg.Mode == pipeline.ModeExtract {
			return cfg, &pipeline.ConfigError{Key: "mode", Cause: `"extract" is not available in pi`}
		}
	}
	return cfg, nil
}

type description struct {
	Version  string          `json:"version"`
	Settings pipeline.Config `json:"settings"`
	Policy   policy          `json:"policy"`
	Recall   *toolSchema     `json:"recall,omitempty"`
}

// policy is the configuration of the Harness's engine.
type policy struct {
	pipeline.HostPolicy
	RetainTokens *int `json:"retainTokens,omitempty"`
}

type toolSchema struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

func describe(cfg pipeline.Config, version string) description {
	d := description{Version: version, Settings: cfg, Policy: policy{cfg.HostPolicy, cfg.RetainTokens}}
	if cfg.RecallTool {
		d.Recall = &toolSchema{cmp.Or(cfg.RecallName, recall.ToolName), recall.ToolDescription, json.RawMessage(recall.ToolSchema)}
	}
	return d
}
