from hoptrail.cli.main import main

main()
