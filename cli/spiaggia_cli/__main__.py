from spiaggia_cli.main import main

main()
