package mask

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
)

// maxValues is how many values of a document JSON keeps when it cuts.
const maxValues = 1000

// JSON returns a document on one line, in its own order, with every string
// passed through Cut. Strings and numbers below a key that names a secret, or
// after such a flag in a list, become Mark. A limit other than zero also drops
// all after the first thousand values.
func JSON(document []byte, limit int) (json.RawMessage, error) {
	if !json.Valid(document) {
		return nil, errors.New("the text to mask is not JSON")
	}
	c := copier{in: json.NewDecoder(bytes.NewReader(document)), limit: limit}
	c.in.UseNumber()
	c.enc = json.NewEncoder(&c.out)
	c.enc.SetEscapeHTML(false)
	c.value(false)
	return c.out.Bytes(), c.err
}

type copier struct {
	in            *json.Decoder
	enc           *json.Encoder
	out           bytes.Buffer
	limit, values int
	err           error
}

// value copies one value, and returns it unmasked if it is a string.
func (c *copier) value(secret bool) string {
	c.values++
	token, err := c.in.Token()
	c.err = errors.Join(c.err, err)
	text, _ := token.(string)
	switch v := token.(type) {
	case json.Delim:
		c.container(v, secret)
		return ""
	case string:
		token = Cut(v, c.limit)
		if secret && v != "" {
			token = Mark
		}
	case json.Number:
		if secret {
			token = Mark
		}
	}
	if c.err == nil {
		c.err = c.enc.Encode(token)
		if c.err == nil {
			c.out.Truncate(c.out.Len() - len("\n"))
		}
	}
	return text
}

func (c *copier) container(open json.Delim, secret bool) {
	c.out.WriteByte(byte(open))
	previous := ""
	for first := true; c.going() && c.in.More(); first = false {
		if !first {
			c.out.WriteByte(',')
		}
		if open == '[' {
			flag := strings.HasPrefix(previous, "-") && !strings.ContainsAny(previous, "= ")
			previous = c.value(secret || flag && IsSecretName(previous))
			continue
		}
		key := c.value(false)
		c.out.WriteByte(':')
		c.value(secret || IsSecretName(key))
	}
	if c.going() {
		_, c.err = c.in.Token()
	}
	if open == '[' {
		c.out.WriteByte(']')
	} else {
		c.out.WriteByte('}')
	}
}

func (c *copier) going() bool { return c.err == nil && (c.limit == 0 || c.values < maxValues) }
