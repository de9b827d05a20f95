package stamp

import "slices"

// State is the result of comparing an item of a root, or the whole root, with its stamp and its
// sources.
type State string

// The states.
const (
	// Current means that what is found is what is wanted.
	Current State = "current"
	// Outdated means that a source changed.
	Outdated State = "outdated"
	// WrongMode means that a file of ours has other permission bits.
	WrongMode State = "mode"
	// Unregistered means that a settings entry of ours is gone or changed.
	Unregistered State = "unregistered"
	// Missing means that a file of ours is gone.
	Missing State = "missing"
	// Edited means that the user changed our file.
	Edited State = "edited"
	// Conflict means that the user changed our file, and its source changed too.
	Conflict State = "conflict"
	// Foreign means that someone else's file is where ours would go.
	Foreign State = "foreign"
	// Unstamped means that the root has no stamp.
	Unstamped State = "unstamped"
	// Unreadable means that a source, the stamp or a file cannot be read.
	Unreadable State = "unreadable"
	// Interrupted means that an apply did not run to its end.
	Interrupted State = "interrupted"
)

// Worse returns whichever of two states needs the user's attention more.
func Worse(a, b State) State {
	order := []State{
		Current, Outdated, WrongMode, Unregistered, Missing, Edited, Conflict, Foreign,
		Unstamped, Unreadable, Interrupted,
	}
	if slices.Index(order, b) > slices.Index(order, a) {
		return b
	}
	return a
}

// Theirs reports whether the file holds content that the user wrote, which harness must not overwrite.
func (s State) Theirs() bool { return s == Edited || s == Conflict || s == Foreign }

// Classify returns the state of one path. It compares the file that the sources want there, the file
// that the stamp says was written, and the file found on disk. Each is nil if there is no such file.
// If what was found is not a regular file, its SHA256 is empty.
func Classify(want, stamped, found *File) State {
	switch {
	case found == nil && want == nil && stamped == nil:
		return Current
	case found == nil && want != nil && stamped != nil:
		return Missing
	case found == nil:
		return Outdated
	case found.SHA256 == "":
		return Foreign
	case sameContent(found, want):
		return classifyMode(want, stamped, found)
	case stamped == nil:
		return Foreign
	case sameContent(found, stamped):
		return Outdated
	case sameContent(want, stamped):
		return Edited
	}
	return Conflict
}

func classifyMode(want, stamped, found *File) State {
	switch {
	case found.Mode == want.Mode:
		return Current
	case stamped != nil && found.Mode == stamped.Mode:
		return Outdated
	}
	return WrongMode
}

func sameContent(a, b *File) bool {
	return a != nil && b != nil && a.SHA256 == b.SHA256
}
