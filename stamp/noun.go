package stamp

import "strings"

// The nouns of entries that have a meaning to harness. They are stored in stamps
// and printed in JSON, so they are identifiers: the wording for people is made from them.
const (
	NounHook        = "hook"
	NounSetting     = "setting"
	NounPlugin      = "plugin"
	NounMarketplace = "marketplace"
	NounAllowRule   = "allow" + ruleSuffix
	NounAskRule     = "ask" + ruleSuffix
	NounDenyRule    = "deny" + ruleSuffix
)

const ruleSuffix = " rule"

// RuleNoun returns the noun of a permission rule with the given decision.
func RuleNoun(decision string) string { return decision + ruleSuffix }

// IsRule reports whether the entry is a permission rule.
func (e Entry) IsRule() bool { return strings.HasSuffix(e.Noun, ruleSuffix) }
