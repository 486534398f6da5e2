from docwitness.cli.main import main

main()
