apiVersion: v2
name: orrery
description: Runs any application that starts with Orrery's launcher
type: application
version: 0.2.0
kubeVersion: ">=1.25.0-0"
