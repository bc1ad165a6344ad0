//go:build cluster

package cluster

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// The ports that the suite's images listen on.
const (
	plainPort = 3000
	h2cPort   = 3001
	udpPort   = 8080
	tlsPort   = 8443
)

// portVariables move echo-basic's ports. It binds every address, so no two of
// its processes can share one.
var portVariables = map[int32][]string{
	plainPort: {"HTTP_PORT", "TCP_PORT"},
	h2cPort:   {"H2C_PORT"},
	udpPort:   {"UDP_PORT"},
	tlsPort:   {"HTTPS_PORT", "TLS_PORT"},
}

// A pod is one replica of a Deployment.
type pod struct {
	object *corev1.Pod
	ip     netip.Addr
	dir    string          // stands for the container's root
	ports  map[int32]int32 // the process's port for each of the container's

	started, serving bool
	socket           io.Closer
	process          *exec.Cmd
}

func (p *pod) start(ctx context.Context, objects client.Reader) error {
	container := &p.object.Spec.Containers[0]
	if !strings.Contains(container.Image, "echo-basic") {
		return fmt.Errorf("no stand-in for image %s", container.Image)
	}
	err := p.mountVolumes(ctx, objects, container)
	if err == nil {
		err = p.startEcho(container)
	}
	p.started = err == nil
	return err
}

func (p *pod) startEcho(container *corev1.Container) error {
	cmd := exec.Command(program("echo-basic"))
	for _, variable := range container.Env {
		cmd.Env = append(cmd.Env, variable.Name+"="+p.value(variable))
	}
	p.ports = make(map[int32]int32)
	for port, names := range portVariables {
		p.ports[port] = unusedPort()
		for _, name := range names {
			bound := p.ports[port]
			if p.sets(name) { // the pod listens elsewhere on purpose, so its usual port must refuse
				bound = unusedPort()
			}
			cmd.Env = append(cmd.Env, fmt.Sprint(name, "=", bound))
		}
	}
	log, err := createFile(filepath.Join(p.dir, "log"))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return err
	}
	p.process = cmd

	// One test writes its own EndpointSlices, with the container's port.
	p.socket, err = forward(p.address(plainPort), p.address(p.ports[plainPort]))
	return err
}

func (p *pod) value(variable corev1.EnvVar) string {
	if from := variable.ValueFrom; from != nil && from.FieldRef != nil {
		fields := map[string]string{"metadata.name": p.object.Name, "metadata.namespace": p.object.Namespace}
		return fields[from.FieldRef.FieldPath]
	}
	if filepath.IsAbs(variable.Value) {
		return filepath.Join(p.dir, variable.Value)
	}
	return variable.Value
}

func (p *pod) sets(variable string) bool {
	return slices.ContainsFunc(p.object.Spec.Containers[0].Env, func(v corev1.EnvVar) bool { return v.Name == variable })
}

// probe reports whether the pod answers on the ports that it was asked to open.
func (p *pod) probe() bool {
	switch {
	case p.sets("TCP_PORT"):
		return true
	case p.sets("UDP_ECHO_SERVER"):
		return p.answers("udp", udpPort)
	case p.sets("TLS_SERVER_CERT"):
		return p.answers("tcp", plainPort) && p.answers("tcp", tlsPort)
	}
	return p.answers("tcp", plainPort)
}

func (p *pod) answers(network string, containerPort int32) bool {
	conn, err := net.Dial(network, p.address(p.ports[containerPort]))
	if err != nil {
		return false
	}
	defer conn.Close()
	if network == "tcp" {
		return true
	}
	defer time.AfterFunc(100*time.Millisecond, func() { conn.Close() }).Stop()
	fmt.Fprint(conn, "probe")
	_, err = conn.Read(make([]byte, 1))
	return err == nil
}

func (p *pod) address(port int32) string {
	return netip.AddrPortFrom(p.ip, uint16(port)).String()
}

func (p *pod) stop() {
	if p.socket != nil {
		p.socket.Close()
	}
	if p.process != nil {
		_ = p.process.Process.Kill()
		_ = p.process.Wait() // which reports the kill
	}
}

func (p *pod) mountVolumes(ctx context.Context, objects client.Reader, container *corev1.Container) error {
	for _, mount := range container.VolumeMounts {
		i := slices.IndexFunc(p.object.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name })
		files, err := p.readVolume(ctx, objects, &p.object.Spec.Volumes[i])
		if err != nil {
			return err
		}
		for name, content := range files {
			file, err := createFile(filepath.Join(p.dir, mount.MountPath, name))
			if err != nil {
				return err
			}
			_, err = file.WriteString(content)
			if file.Close(); err != nil {
				return err
			}
		}
	}
	return nil
}

// readVolume returns the contents of a volume's files, by path.
func (p *pod) readVolume(ctx context.Context, objects client.Reader, volume *corev1.Volume) (files map[string]string, err error) {
	files = make(map[string]string)
	switch {
	case volume.Secret != nil:
		var secret corev1.Secret
		err = objects.Get(ctx, client.ObjectKey{Namespace: p.object.Namespace, Name: volume.Secret.SecretName}, &secret)
		for _, item := range volume.Secret.Items {
			files[item.Path] = string(secret.Data[item.Key])
		}
	case volume.ConfigMap != nil:
		var configMap corev1.ConfigMap
		err = objects.Get(ctx, client.ObjectKey{Namespace: p.object.Namespace, Name: volume.ConfigMap.Name}, &configMap)
		for _, item := range volume.ConfigMap.Items {
			files[item.Path] = configMap.Data[item.Key]
		}
	default:
		err = fmt.Errorf("no stand-in for volume %s", volume.Name)
	}
	return files, err
}

func createFile(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	return os.Create(path)
}
