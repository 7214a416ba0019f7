package p;

class Main {
    public static void main(String[] args) {
        System.out.println(Edition.name());
    }
}

class Edition {
    static String name() {
        return "edition:????";
    }
}
