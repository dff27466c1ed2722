package integrations

var codexWiring = Wiring{}
