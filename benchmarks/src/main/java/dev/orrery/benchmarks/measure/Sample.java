package dev.orrery.benchmarks.measure;

/**
 * One round's result.
 *
 * @param figure which of its workload's figures this is; empty if it has only one
 */
public record Sample(
    Workload workload, String figure, Contender contender, Unit unit, double value) {}
