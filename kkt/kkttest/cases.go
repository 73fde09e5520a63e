package kkttest

func definiteCases() []*model {
	return []*model{
		newModel("singleton", 1).ground(1),
		newModel("diagonal", 20).ground(1),
		newModel("supported chain", 50).mesh(1).support(0),
		newModel("all supported", 3).mesh(1).support(2, 0, 1),
		newModel("mesh", 900).mesh(30).support(0, 899),
		newModel("chain with a hub", 400).mesh(1).hub(0).support(7),
		newModel("random graph on a foundation", 400).scatter(1600).ground(1).support(3, 4, 5),
		newModel("full", 70).gram(200),
		newModel("mixed units", 100).mesh(10).ground(0.1).rescale(1e3),
	}
}

func indefiniteCases() []*model {
	return []*model{
		newModel("general constraints", 100).mesh(10).ground(0.1).constrain(12, 3),
		newModel("general constraints and supports", 100).mesh(10).support(0, 1, 50).constrain(5, 40),
		newModel("mesh grounded by its mean", 900).mesh(30).constrain(1, 900),
		newModel("semidefinite", 30).gram(22).constrain(8, 30),
		newModel("loose nodes tied together", 2).tie(0, 1).constrain(1, 2),
		newModel("many ties", 900).mesh(30).support(0).constrain(150, 2),
		newModel("quasi-definite", 200).ground(1).negate(120).couple(120, 500),
		newModel("negative definite", 25).mesh(5).ground(1).negate(0),
		newModel("zero diagonal", 2).entry(0, 1, 1),
		newModel("indefinite with a positive diagonal", 2).entry(0, 0, 1).entry(1, 1, 1).entry(0, 1, 3),
	}
}

func floatingCases() []*model {
	return []*model{
		newModel("zero matrix", 1).entry(0, 0, 0),
		newModel("floating chain", 10).mesh(1),
		newModel("floating mesh", 900).mesh(30),
		newModel("one floating part", 4).spring(0, 1, 0.3).spring(2, 3, 0.7).support(0),
		newModel("floating, stiff and soft", 4).spring(0, 1, 1e5/3).spring(1, 2, 1e5/7).spring(2, 3, 1e-4),
		newModel("rank deficient", 30).gram(22),
	}
}

func dependentCases() []*model {
	return []*model{
		newModel("ties in a cycle", 9).mesh(3).ground(1).tie(0, 1).tie(1, 2).tie(0, 2),
		newModel("tie that does not ground", 9).mesh(3).tie(0, 8),
		newModel("more constraints than unknowns", 3).ground(1).constrain(4, 3),
	}
}
