package stamp_test

import (
	"fmt"

	"github.com/hookharness/harness/stamp"
)

func ExampleClassify() {
	file := func(content string) *stamp.File {
		return &stamp.File{Path: "hooks/check.sh", Mode: 0o755, SHA256: stamp.Sum([]byte(content))}
	}
	v1, v2, edited := file("version 1"), file("version 2"), file("the user's version")

	// The arguments are what the bundle has, what was installed, and what is on disk.
	fmt.Println(stamp.Classify(v1, v1, v1))
	fmt.Println(stamp.Classify(v2, v1, v1))
	fmt.Println(stamp.Classify(v1, v1, edited))
	fmt.Println(stamp.Classify(v2, v1, edited))
	fmt.Println(stamp.Classify(v1, v1, nil))
	// Output:
	// current
	// outdated
	// edited
	// conflict
	// missing
}
