"""`pyrefx demo`: a small village to walk about in. It uses the library as any game would."""
