#!/bin/sh
# A simulated kubelogin. It signs the deployer in, in any mode that needs no person at a browser.
case " $* " in
*" --version "*)
	echo "kubelogin (simulated)"
	;;
*[\ =]azurecli\ * | *[\ =]azd\ * | *[\ =]spn\ * | *[\ =]workloadidentity\ * | *[\ =]msi\ *)
	printf '{"apiVersion":"client.authentication.k8s.io/v1beta1","kind":"ExecCredential","status":{"token":"%s"}}\n' \
		"$(cat "$(dirname "$0")/deployer-token")"
	;;
*)
	echo "simulated kubelogin: this login mode would wait for a person: $*" >&2
	exit 1
	;;
esac
