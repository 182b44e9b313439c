"""Where passages come from: files, archives, the web and LangChain objects."""
