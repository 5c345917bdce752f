package tree

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
)

// JSON encodes the data, leaving out what is Invalid.
func (n *Node) JSON() []byte { return n.appendJSON(nil) }

// Decode fills a Go value from the data.
func (n *Node) Decode(into any) error { return json.Unmarshal(n.JSON(), into) }

func (n *Node) appendJSON(b []byte) []byte {
	switch {
	case n.Is(Bool), n.Is(Number):
		return append(b, n.Text...)
	case n.Is(String):
		return appendJSONString(b, n.Text)
	case n.Is(List):
		return append(n.appendChildren(append(b, '[')), ']')
	case n.Is(Map):
		return append(n.appendChildren(append(b, '{')), '}')
	}
	return append(b, "null"...)
}

func (n *Node) appendChildren(b []byte) []byte {
	start := len(b)
	for _, c := range n.Children {
		if c.Kind == Invalid {
			continue
		}
		if len(b) > start {
			b = append(b, ',')
		}
		if n.Kind == Map {
			b = append(appendJSONString(b, c.Key), ':')
		}
		b = c.appendJSON(b)
	}
	return b
}

func appendJSONString(b []byte, s string) []byte {
	quoted, _ := json.Marshal(s) // a string always encodes
	return append(b, quoted...)
}

// FromGo returns the data that a Go value has as JSON, in the order of its fields.
func FromGo(value any) (*Node, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decodeJSON(decoder)
}

func decodeJSON(d *json.Decoder) (*Node, error) {
	token, err := d.Token()
	if err != nil {
		return nil, err
	}
	switch t := token.(type) {
	case bool:
		return &Node{Kind: Bool, Text: strconv.FormatBool(t)}, nil
	case json.Number:
		return &Node{Kind: Number, Text: t.String()}, nil
	case string:
		return NewString("", t), nil
	case json.Delim:
		return decodeJSONChildren(d, t)
	}
	return &Node{}, nil
}

func decodeJSONChildren(d *json.Decoder, opening json.Delim) (*Node, error) {
	n := &Node{Kind: List}
	if opening == '{' {
		n.Kind = Map
	}
	for d.More() {
		key := ""
		if n.Kind == Map {
			token, err := d.Token()
			if err != nil {
				return nil, err
			}
			key = fmt.Sprint(token)
		}
		child, err := decodeJSON(d)
		if err != nil {
			return nil, err
		}
		child.Key = key
		n.Children = append(n.Children, child)
	}
	_, err := d.Token()
	return n, err
}
