// Package bom handles the byte order marks that editors and shells on Windows write.
// Harness reads only UTF-8: it skips a UTF-8 mark, and rejects the wider encodings.
package bom

import "bytes"

// Mark is the byte order mark in UTF-8.
const Mark = "\ufeff"

// Trim returns data without its leading UTF-8 byte order mark, if it has one.
func Trim(data []byte) []byte { return bytes.TrimPrefix(data, []byte(Mark)) }

// IsWide reports whether data looks like UTF-16 or UTF-32. It recognises them by
// their byte order marks, or by a first character that is padded with a zero byte.
func IsWide(data []byte) bool {
	for _, mark := range []string{"\xff\xfe", "\xfe\xff", "\x00\x00\xfe\xff"} {
		if bytes.HasPrefix(data, []byte(mark)) {
			return true
		}
	}
	return len(data) >= 2 && (data[0] == 0) != (data[1] == 0)
}
