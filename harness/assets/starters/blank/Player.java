import java.util.Scanner;

/** A program that talks with the judge in lines. Print anything else to System.err. */
public class Player {
    static final Scanner IN = new Scanner(System.in);

    public static void main(String[] args) {
        // Read and print what the statement says. Flush each line, or the judge never sees it:
        //
        //   System.out.println(question);
        //   System.out.flush();
        //   String reply = IN.next();
    }
}
