"""The only place that starts an agent: supervision, process trees and recovery."""
