//go:build !amd64 && !arm64

package kernel

func supported() []kernels { return []kernels{portable} }

func supportedEncoders() []encoderKernels { return []encoderKernels{portableEncoder} }
