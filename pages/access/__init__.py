"""Who gets in. Every request passes the gate before Streamlit sees it."""
