package interp

import "github.com/spirv-barrier/spirv-barrier/spirv/internal/view"

// geometry compiles the instructions of GLSL.std.450 that take a vector as a whole.
func (c *compiler) geometry(o view.Operation, name string) bool {
	n := c.slots(o.Operand(0))
	compile := func(f formula, sizes ...int64) bool { return c.formula(o, 4*n, f, sizes...) }
	switch name {
	case "Length":
		return compile(length, 1, n)
	case "Distance":
		return compile(distance, 1, n, n)
	case "Cross":
		return compile(cross, 3, 3, 3)
	case "Normalize":
		return compile(normalize, n, n)
	case "FaceForward":
		return compile(faceForward, n, n, n, n)
	case "Reflect":
		return compile(reflected, n, n, n)
	case "Refract":
		return compile(refracted, n, n, n, 1)
	}
	return false
}

func dot(x, y []term) (sum term) {
	for k := range x {
		sum = sum.plus(x[k].times(y[k]))
	}
	return sum
}

func length(result, x, _, _ []term) { result[0] = dot(x, x).root() }

func distance(result, x, y, _ []term) {
	var sum term
	for k := range x {
		difference := x[k].minus(y[k])
		sum = sum.plus(difference.times(difference))
	}
	result[0] = sum.root()
}

func cross(result, x, y, _ []term) {
	for k := range result {
		next, last := (k+1)%3, (k+2)%3
		result[k] = x[next].times(y[last]).minus(y[next].times(x[last]))
	}
}

func normalize(result, x, _, _ []term) {
	size := dot(x, x).root()
	for k := range result {
		result[k] = x[k].over(size)
	}
}

func faceForward(result, normal, incident, reference []term) {
	side := dot(reference, incident)
	for k, component := range normal {
		if side.value >= 0 {
			component = component.negated()
		}
		result[k] = component.given(side)
	}
}

func reflected(result, incident, normal, _ []term) {
	twice := dot(normal, incident).times(term{value: 2})
	for k := range result {
		result[k] = incident[k].minus(twice.times(normal[k]))
	}
}

func refracted(result, incident, normal, ratio []term) {
	one, eta, cosine := term{value: 1}, ratio[0], dot(normal, incident)
	sineSquared := one.minus(cosine.times(cosine))
	square := one.minus(eta.times(eta).times(sineSquared))
	along := eta.times(cosine).plus(square.root())
	for k := range result {
		if square.value < 0 { // all of it is reflected
			result[k] = term{}.given(square)
		} else {
			result[k] = eta.times(incident[k]).minus(along.times(normal[k]))
		}
	}
}
