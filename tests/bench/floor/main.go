// Command floor only reads its input: no Go hook can be faster.
package main

import (
	"io"
	"os"
)

func main() { _, _ = io.ReadAll(os.Stdin) }
