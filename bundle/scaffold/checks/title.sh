#!/bin/sh
# The payload is one line of JSON on standard input. Exit 0 to allow the change.
# Any other status blocks it, and the agent sees what the script printed.
# If you have jq, read the new text from .event.newContent.
IFS= read -r payload

case $payload in
*'"newContent":"# '*) ;;
*'"resultKnown":false'*)
	echo 'Write the note with a file tool, so that its title can be checked.'
	exit 1
	;;
*)
	echo 'Start the note with a title line, as in "# Release plan".'
	exit 1
	;;
esac
