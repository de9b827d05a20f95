package process

import "testing"

func TestNeeds(t *testing.T) {
	for head, want := range map[string]string{
		"#!/bin/sh\necho":                         "/bin/sh",
		"#! /usr/bin/python3 -u\n":                "/usr/bin/python3",
		"#!/usr/bin/env node":                     "node",
		"#!/usr/bin/env -S uv run --script\n":     "uv",
		"#!/usr/bin/env -Sdeno run\n":             "deno",
		"#!/usr/bin/env -S -u HOME A=1 ruby -w\n": "ruby",
		"#!/usr/bin/env\n":                        "",
		"echo\n#!/bin/zsh\n":                      "",
		"":                                        "",
	} {
		if got := Needs([]byte(head)); got != want {
			t.Errorf("Needs(%q) = %q, want %q", head, got, want)
		}
	}
}
