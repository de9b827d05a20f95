package stamp

import "encoding/json"

// Settings records what we changed in one file that belongs to the user:
// enough to give its original bytes back.
type Settings struct {
	// Path names the file, relative to the root.
	Path string `json:"path"`
	// Created is set if the file did not exist before we wrote it.
	Created    bool        `json:"created,omitempty"`
	Entries    []Entry     `json:"entries,omitempty"`
	Containers []Container `json:"containers,omitempty"`
}

// Kind says how an entry sits in its container.
type Kind string

// The kinds of entry.
const (
	// Item is one element of the list at Path, known by its value.
	Item Kind = "item"
	// Member is the key Key of the object at Path.
	Member Kind = "member"
	// Handler is one element of the "hooks" list of any group in the list at
	// Path, known by its command. A new one gets a group of its own.
	Handler Kind = "handler"
)

// Place says where in its list or object a new entry is inserted. It matters because, in some
// frontends, order decides which permission rule wins.
type Place string

// The positions for a new entry. The zero value is Last.
const (
	Last  Place = ""
	First Place = "first"
	// BeforeDenies is just before the first deny rule, or last if there is none.
	BeforeDenies Place = "before-denies"
	// AfterDenies is just after the last deny rule, or first if there is none.
	AfterDenies Place = "after-denies"
)

// Entry is the smallest thing that we own in a settings file.
type Entry struct {
	Kind  Kind            `json:"kind"`
	Path  []string        `json:"path,omitempty"`
	Key   string          `json:"key,omitempty"`
	Value json.RawMessage `json:"value"`
	Place Place           `json:"place,omitempty"`
	// Noun is the kind of entry, such as [NounDenyRule], and Label its name, as in "Bash(git add -A*)".
	Noun  string `json:"noun"`
	Label string `json:"label"`
}

// Container is a list or object that we made, or reshaped, to hold entries.
type Container struct {
	Path []string `json:"path,omitempty"`
	// Original is the text of the value that the container replaced, or nil if there was none.
	Original *string `json:"original,omitempty"`
}
