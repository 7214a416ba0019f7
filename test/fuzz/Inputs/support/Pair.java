package support;

public record Pair(int number, Object value) {}
