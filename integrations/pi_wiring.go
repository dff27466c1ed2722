package integrations

var piWiring = Wiring{}
