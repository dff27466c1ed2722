package integrations

var claudeWiring = Wiring{}
