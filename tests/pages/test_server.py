from unittest.mock import Mock

from streamlit import net_util
from streamlit.web.server.server_util import is_url_from_allowed_origins

from pages.server import stay_at_home


def test_a_foreign_origin_is_refused_without_asking_another_host(monkeypatch):
    lookup = Mock(return_value=None)
    monkeypatch.setattr(net_util, "get_external_ip", lookup)
    monkeypatch.setattr(net_util, "get_internal_ip", lookup)
    stay_at_home()
    assert not is_url_from_allowed_origins("http://elsewhere.example")
    assert not lookup.called
