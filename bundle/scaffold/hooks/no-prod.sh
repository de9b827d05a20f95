#!/bin/sh
# The event is one line of JSON on standard input. Exit 2 blocks the call, and
# standard error tells the agent why. This example needs only sh, so it matches
# the event's text; with jq, read .tool_input.command instead.
IFS= read -r event

case $event in
*'--env prod'* | *'--env=prod'*)
	echo 'Production is deployed by CI. Use --env staging.' >&2
	exit 2
	;;
esac
