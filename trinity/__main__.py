from trinity.cli.main import launch

launch()
