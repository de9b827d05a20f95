// Package settings reads the user's config and the settings that bundles propose.
package settings

// Judge is a program that reads a prompt on standard input and prints an answer.
type Judge struct {
	Command []string `koanf:"command" json:"command"`
	// Timeout is in seconds.
	Timeout    float64            `koanf:"timeout" json:"timeout,omitempty"`
	Thresholds map[string]float64 `koanf:"thresholds" json:"thresholds,omitempty"`
}
