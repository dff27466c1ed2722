package integrations

var copilotWiring = Wiring{}
