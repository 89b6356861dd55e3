//go:build !amd64

package kernel

func supportedEncoders() []encoderKernels { return []encoderKernels{portableEncoder} }
